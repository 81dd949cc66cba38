"""One small text in the main layouts, and shorthands for reading it."""

from cnercoref_core.formats import align, read_files

WORDS = ("Zoë", "Lee", "sang", ".", "She", "left", ".")
CLUSTERS = (((0, 1), (4, 4)),)

CONLL = """\
#begin document (nw/d); part 000
nw/d\t0\t0\tZoë\tNNP\t(TOP(S(NP*\t-\t-\t-\tSam\t(PERSON*\t(ARG0*\t(7
nw/d\t0\t1\tLee\tNNP\t*)\t-\t-\t-\tSam\t*)\t*)\t7)
nw/d\t0\t2\tsang\tVBD\t(VP*)\tsing\t01\t-\tSam\t*\t(V*)\t-
nw/d\t0\t3\t.\t.\t*))\t-\t-\t-\tSam\t*\t*\t-

nw/d\t0\t0\tShe\tPRP\t(TOP(S(NP*)\t-\t-\t-\t-\t*\t(7)
nw/d\t0\t1\tleft\tVBD\t(VP*)\t-\t-\t-\t-\t*\t-
nw/d\t0\t2\t.\t.\t*))\t-\t-\t-\t-\t*\t-

#end document
"""

CONLLU = """\
# newdoc id = nw/d
# global.Entity = eid-etype-head-other
# meta::genre = news
# sent_id = 1
# speaker = Sam
1\tZoë\t_\tPROPN\tNNP\t_\t3\tnsubj\t_\tEntity=(e1-person-1
2\tLee\t_\tPROPN\tNNP\t_\t1\tflat\t_\tEntity=e1)
3\tsang\t_\tVERB\tVBD\t_\t0\troot\t_\tSpaceAfter=No
4\t.\t_\tPUNCT\t.\t_\t3\tpunct\t_\t_

# sent_id = 2
1-2\tSheleft\t_\t_\t_\t_\t_\t_\t_\t_
1\tShe\t_\tPRON\tPRP\t_\t2\tnsubj\t_\tGloss=her|Entity=(e1-person-1)|SpaceAfter=No
2\tleft\t_\tVERB\tVBD\t_\t0\troot\t_\t_
3\t.\t_\tPUNCT\t.\t_\t2\tpunct\t_\t_

"""

JSONLINES = (
    '{"doc_key": "nw/d_0", "sentences": [["Zoë", "Lee", "sang", "."], ["She", "left", "."]], '
    '"clusters": [[[0, 1], [4, 4]]]}\n'
)

INLINE = "# doc: nw/d\n[Zoë Lee]zoe sang .\n[She]zoe left .\n"

SAMPLES = {"conll2012": CONLL, "conllu": CONLLU, "jsonlines": JSONLINES, "inline": INLINE}


def read(content, name="file", **options):
    return read_files([(name, content.encode() if isinstance(content, str) else content)], **options)


def only(content, **options):
    (document,) = read(content, **options)
    return document


def aligned(prediction, gold=CONLL, **options):
    return align(read(gold, "gold"), read(prediction, "prediction", role="predicted", **options))


def grouping(document):
    return set(document.clusters)
