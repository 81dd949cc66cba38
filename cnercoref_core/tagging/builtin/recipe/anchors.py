"""WordNet 3.0 nouns to CNER classes: a sense takes the class of its nearest ancestor in this table.

An anchor is a lemma and its sense number, which is 1 where none is given. On equal distance the earlier class wins.
"""

ANCHORS = {
    "SUPER": "spiritual_being imaginary_being spirit.4 saint.1 sorcerer",
    "PER": "person homo.2 operator.2",
    "CELESTIAL": "celestial_body constellation.2 galaxy.3 universe solar_system nebula.3 comet meteoroid zodiac",
    "DISEASE": "ill_health disorder symptom injury pathology.2 mental_illness mental_disorder disability syndrome.2 "
    "growth.6 abnormality",
    "FOOD": "food food.2 tobacco alcohol edible_fruit",
    "PLANT": "plant.2 plant_part fungus",
    "ANIMAL": "mammal domestic_animal",  # The official model calls birds, fish and insects BIOLOGY.
    "BIOLOGY": "living_thing microorganism protein nucleic_acid gene lipid hormone organelle chromosome egg "
    "body_substance male female.1",
    "MONEY": "monetary_unit currency money",
    "LAW": "law law.2 law.3 legal_right right.1 legislation fundamental_law act.1",
    "LANGUAGE": "language_unit grammatical_category discourse part_of_speech grammatical_constituent",
    "CULTURE": "religion religion.2 doctrine political_orientation ideology.2 social_movement artistic_movement "
    "theological_doctrine racism",
    "DISCIPLINE": "discipline knowledge_domain sport athletic_game therapy",
    "STRUCT": "structure.1 facility road way.6 establishment.4 workplace excavation.3",
    "SUBSTANCE": "substance.1 matter.3 drug agent.3 chemical_element",
    "FEELING": "feeling",
    "ORG": "organization company.1 business.1 administrative_unit musical_organization government state.4 "
    "industry legislature league association university.1 college.1",
    "GROUP": "group unit.3 party.1 force.4 force.8 team club.2 alliance.3 people",
    "DATETIME": "day_of_the_week calendar_month season.2 date.1 holiday.2 today yesterday tomorrow",
    "MEASURE": "measure.2 magnitude_relation rate.2 fee charge.3 price.2 cost amount.2 number.1 temperature",
    "ASSET": "possession.2",
    "PART": "body_part part.1 part.2 part.3 body_covering body.1",
    "MEDIA": "communication.2 medium.1 publication.1 movie book.2 album music_genre writing.2",
    "LOC": "location geological_formation body_of_water land.4 land.2 space.1 territory.1 forest.1 forest.2 village.1",
    "ARTIFACT": "artifact software physical_entity",
    "EVENT": "event process.6 phenomenon",
    "PSYCH": "psychological_feature abstraction.6",
    "RELATION": "relation.1",
    "PROPERTY": "attribute.2",
}
