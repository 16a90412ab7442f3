"""The words by which a breed is known where a card gives it no label."""

from seekcat.domain import lazy_re
from seekcat.domain.wordlists import any_of

_COATS = "tabby|calico|tortie|torbie|tortoise[ -]?shell|tuxedo|キジトラ|サバトラ|茶トラ|三毛"
_CATS = (
    r"d[sml]h|domestic(?: (?:[sml]h|cat))?(?! violence)|(?:semi[ -]?)?(?:short|medium|med|long)[ -]?hair(?:ed)?"
    "|moggy|moggie|siamese|persian|maine[ -]?coon|ragdoll|ragamuffin|bengal"
    "|sphynx|burmese|birman|balinese|tonkinese|himalayan"
    "|abyssinian|manx|russian blue|british blue|scottish fold|norwegian forest|siberian|turkish (?:van|angora)|angora"
    "|(?:devon|cornish|selkirk) rex|snowshoe|bombay|chartreux|egyptian mau|bobtail|nebelung|oriental|havana|korat"
    r"|e[kl]h|b[kl]h|hauskatze|\w*(?:kurz|lang)haar\w*|perser\w*|siam|kartäuser|européen(?:ne)?|gouttière|siamois|persan"
    "|com[úu][nm] europe[ou]|europe[oa]|siam[éêe]sa?|persa|europese korthaar|huiskat|huskatt|bondkatt|europejsk[ai]"
)
_DOGS = (
    r"\w*terrier|retriever|shep(?:herd|ard)|labrador|lab|pit ?bull|pittie|chihuahua|beagle|\w*(?:poo|doo)dle|bulldog"
    r"|\w*hound|spaniel|collie|husky|boxer|rottweiler|dobermann?|mastiff|dachshund|pug|shih[ -]?tzu|maltese|pomeranian"
    "|schnauzer|pinscher|pointer|setter|heeler|kelpie|cattle dog|sheepdog|corgi|akita|shiba|chow|shar[ -]?pei|dalmatian"
    "|great dane|pyrenees|malinois|malamute|ridgeback|cane corso|staff(?:y|ie|ordshire)|lurcher|whippet|jack russell"
    "|yorkie|bichon|lhasa(?: apso)?|papillon|pekingese|basset|basenji|catahoula|cur|weimaraner|vizsla|newfoundland"
    r"|bernard|samoyed|spitz|american bully|cockapoo|\w*schäferhund\w*|\w*dackel"
    "|berger|podenc[oa]|galg[oa]|pastor|mastín|griffon"
)
_MIXED = (
    r"mix(?:ed)?(?:[ -]breed)?|\w{4,}mix|cross(?:[ -]?breed)?|mutt|mongrel|\w*mischling|croisée?|mestiz[oa]"
    "|meticci[oa]|srd|cruce|criol+[oa]|[ap]u?spin|vira[ -]lata|sem raça definida|kruising|blandras|mieszaniec|метис"
)
NAMED = rf"\b(?:{any_of(_CATS, _DOGS)})\b"
# In a sentence these mean something else: "a mix of shy and bold", "gets cross".
UNNAMED = rf"\b(?:{_MIXED})\b(?! of\b)|雑種|ミックス|日本猫|米克斯|믹스"
MODIFIERS = "american|australian|british|english|french|german|golden|border|bull|miniature|mini|toy|exotic|x"
BREED = lazy_re.compile(rf"(?i){NAMED}|{UNNAMED}")
COAT = lazy_re.compile(rf"(?i)(?<![a-z])(?:{_COATS})(?![a-z])")


def is_named_in(text: str) -> bool:
    """Whether a text has a breed, or a coat that shelters give in place of one."""
    return bool(BREED.search(text) or COAT.search(text))
