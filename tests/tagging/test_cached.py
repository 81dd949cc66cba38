from dataclasses import replace

import pytest

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.tagging import cached
from cnercoref_core.tagging.cached import tag_documents
from cnercoref_core.tagging.gold import GoldTagger


class MemoryCache(dict):
    def load(self, producer, keys):
        return {key: self[producer, key] for key in keys if (producer, key) in self}

    def save(self, producer, entries):
        self.update({(producer, key): entry for key, entry in entries.items()})


class Capitals:
    name = "capitals"
    classes = ("NAME",)

    def __init__(self, identity="capitals@1"):
        self.identity, self.calls = identity, []

    def tag(self, documents):
        self.calls.append([document.words for document in documents])
        return [tuple((i, i, "NAME") for i, word in enumerate(doc.words) if word.istitle()) for doc in documents]


class Stopped(Exception):
    pass


def stop_at(words):
    def progress(task, done, total):
        if done >= words:
            raise Stopped

    return progress


def documents(*texts):
    return [Document(f"d{index}", tuple(text.split())) for index, text in enumerate(texts)]


def test_no_text_is_tagged_twice_and_none_beside_another():
    tagger, cache, corpus = Capitals(), MemoryCache(), documents("Ann sang", "see Bo", "Ann sang")
    expected = [((0, 0, "NAME"),), ((1, 1, "NAME"),), ((0, 0, "NAME"),)]
    assert tag_documents(tagger, corpus, cache) == expected
    assert tag_documents(tagger, corpus, cache, stop_at(0)) == expected
    assert tagger.calls == [[("Ann", "sang")], [("see", "Bo")]]


def test_another_revision_or_other_sentence_breaks_are_tagged_anew():
    cache, corpus, revised = MemoryCache(), documents("Ann sang"), Capitals("capitals@2")
    tag_documents(Capitals(), corpus, cache)
    tag_documents(revised, corpus, cache)
    tag_documents(revised, [replace(corpus[0], sentence_starts=(0, 1))], cache)
    assert len(revised.calls) == 2


def test_tagging_resumes_inside_a_long_document(monkeypatch):
    monkeypatch.setattr(cached, "PASSAGE_WORDS", 4)
    novel, cache = documents("Ann sang . so Bo left . and then came Cy . End"), MemoryCache()
    with pytest.raises(Stopped):
        tag_documents(Capitals(), novel, cache, stop_at(7))
    tagger = Capitals()
    assert tag_documents(tagger, novel, cache) == Capitals().tag(novel)
    assert tagger.calls == [[("and", "then", "came", "Cy", ".")], [("End",)]]


def test_work_is_saved_on_the_way_so_that_a_kill_loses_little(monkeypatch):
    monkeypatch.setattr(cached, "SECONDS_BETWEEN_SAVES", 0)
    cache, saved = MemoryCache(), []
    tag_documents(Capitals(), documents("a", "b", "c"), cache, lambda *_: saved.append(len(cache)))
    assert saved == [0, 1, 2, 3]


def test_gold_types_nest_and_bypass_the_cache():
    cache, (text,) = MemoryCache(), documents("her dog")
    for types in (((0, 0, "person"), (0, 1, "animal")), ((0, 1, "object"),)):
        assert tag_documents(GoldTagger(), [replace(text, entity_types=types)], cache) == [types]
    assert not cache


def test_gold_tagger_refuses_a_file_without_types():
    with pytest.raises(InputError, match="entity types"):
        GoldTagger().tag([Document("d", ("a",), (((0, 0),),))])


def test_a_document_without_words_is_refused():
    with pytest.raises(InputError, match=r"'bare' has no words.*--tagger none"):
        tag_documents(Capitals(), [Document("bare", clusters=(((0, 0),),))])
