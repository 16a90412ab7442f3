"""The words that mark animals, and those that mark the rest of a site."""

import re

SEX = (
    r"(?i)(\b(?:(?:spayed |neutered )?(?:fe)?male|weiblich|männlich|femelle|mâle|macho|hembra|fêmea|maschio|femmina"
    r"|mannetje|vrouwtje|samiec|samica|hane|hona|мальчик|девочка)\b"
    r"|オス|メス|♂|♀|雄|雌|男の子|女の子)"
)
AGE = (
    r"(?i)((?:(?<!\d)(?:\d\d? ?[-\u2013\uff5e~] ?)?\d{1,3}(?:[.,]\d)?\s*"
    r"(?:(?:years?|yrs?|months?|mths?|mos?|weeks?|wks?|jahre?|monate?|wochen?|ans?|mois|semaines?"
    r"|a[ñn]os?|mes(?:es|[ei])?|semanas?|ann[io]|jaar|maand(?:en)?|lata?|rok|miesi\w+)\b"
    r"|歳|才|[ヶかヵカ]月)(?:,? (?=\d))?)+)"
)
AGE_GROUP = r"(?i)\b(kitten|puppy|baby|young adult|young|junior|adult|senior|chaton|adulte)\b"
BORN = (
    r"(?i)(?:\b(?:born|dob|geb(?:oren|\.|urts\w+)|née?)\b|\*)[^\d*]{0,20}?((?:\d\d?[./ ]+)?(?:\w+[./ ]+)?(?:19|20)\d\d)"
)
ANIMAL_FACT = re.compile(
    r"(?i)\b(breed|sex|gender|age|neutered|spayed|(short|long|medium) ?hair|dsh|tabby|mix|rasse|geschlecht|alter|geb\b"
    r"|geboren|\w*kastriert|ekh|\w*mischling|kater|hündin|rüde|sexe|âge|stérilisée?|castré"
    r"|edad|idade|età|sexo|sesso|ra[zç]+a|castra[dt][oa]|e?sterili[zs]+a[dt][oa]|leeftijd|geslacht|ge(castr|sterilis)eerd"
    r"|wiek|płeć"
    r"|ålder|kön|věk|pohlaví|возраст|vârst\w+)\b|性別|年齢|推定|雑種|去勢|避妊"
)
ANIMAL = re.compile(
    r"(?i)(?<![a-z])(cats?|kitt(en|ie|y)s?|felines?|dogs?|pupp(y|ies)|pets?|animals?|animaux|chats?|chatons?|chiens?"
    r"|rabbits?|gat+(it)?[oaie]s?|perr(it)?[oa]s?|cachorr[oa]s?|cães|can[ei]|animal(es|i)|animais|katten|honden|koty|psy)"
    r"(?![a-z])|adop[tc]|ado(zion|tta|ç|t[ae]r?\b)|rehom|katze|kater|hund|tier(?!s?\b)|vermittl|zuhause"
    r"|\bkatt(er|ung)|\bkočk|кошк|котят|собак|приют|pisic|貓|領養|领养|입양"
    r"|猫|ねこ|ネコ|犬|里親|譲渡"
)
SITE_WORDING = re.compile(
    r"(?i)\b(donat\w+|volunteer\w*|foster(ing)?$|contact|about|events?|news\w*|shop|our|your|how|why|what|faq|home$"
    r"|adopt(ions?|ing)?$|services?|programs?|sponsor\w*|support|read more|learn more|view|details|more$|click|tips"
    r"|apply|applications?|step|fees|coming soon|adoptions?|membership|wish ?list"
    r"|spenden?|kontakt|impressum|über uns|unsere?|aktuelles|mehr|weiterlesen|dons?|bénévol\w+|nos|savoir)\b"
    r"|^(cats|dogs|kittens|puppies|rabbits|(small|other) (animals|pets)|katzen|hunde|kleintiere|chats|chiens)$"
    r"|詳細|詳しく"
)
NAVIGATION = re.compile(
    r"(?i)(?<![a-z])(?<!has-)(?<!no-)(?<!with-)(?<!content-)(nav(bar|igation)?|[glr]?navi|(sub)?menu|footer|sidebar|breadcrumbs?|pag(er|ination)|social"
    r"|share|cookies?|sponsors?|partners?|related|testimonials?|comments?)(?![a-z])"
)
JOB_TITLE = re.compile(
    r"(?i)^(\w+[ -]){0,2}(founder|president|treasurer|secretary|director|coordinator|manager|trustee|chair\w*"
    r"|veterinarian|vorsitzende?r?|kassenwart\w*|présidente?|trésori[eè]re?|secrétaire|fundador\w*|president[ae])\b"
)
NOT_ANIMALS = re.compile(
    r"(?i)(?<![a-z])(news|blog|events?|shop|products?|staff|team|board|stor(y|ies)|success|happy.?(tails?|end)|aktuelles|actualit\w+)"
    r"(?![a-z])|add to (cart|basket)|warenkorb"
)
NOT_WAITING = re.compile(
    r"(?i)\b((recently|already|have been|were|^)\W*(adopted|rehomed)|alumni|happy (tails?|end\w*)|success\w*"
    r"|in (loving )?memor\w+|rainbow bridge|lost (and|&) found|vermittelte|vermisste?|adoptée?s|perdus)\b|譲渡済"
)
OTHER_HEADING = re.compile(
    rf"{NOT_WAITING.pattern}|お知らせ|\b(how (it|to|does|do|you)|process|steps|fees|requirements|ways to|why|faq"
    r"|people|board|volunteers|team|staff|testimonials?|news|blog|posts|articles|events|sponsors?|partners?|supporters"
    r"|instagram|ablauf|vermittelt|zuhause gefunden|aktuelles|neuigkeiten|sponsoren"
    r"|étapes|tarifs|équipe|actualités|partenaires|equip[oe]|proceso|requisitos)\b"
)
GREETING = r"(?:(?:hi|hello|hola)\W+)?(?:meet|adopt|my name is|i['\u2019]m|soy|je suis|ich bin) "
# As in "Tom came to us in May".
OPENING_NAME = r"^([A-ZÀ-Þ][\w'-]+(?: (?:and |& )?[A-ZÀ-Þ][\w'-]+){0,2}) [a-zà-ÿ]"
# As in "Tom, 2 years", or a name and its facts with only line breaks between them.
LEADING_NAME = r"(?i)^(.+?)(?: ?[,(|]| [-\u2013] | \d| (?:(?:fe)?male|age|sex|breed|is|ist|est|née?|born|geb)\b)"
LABELS = {
    "breed": "Breed|Rasse|Race|品種|種別|種類",
    "age": "Age|Alter|Âge|年齢|推定年齢",
    "birthday": r"Born|DOB|Date of birth|Geboren|Geb\.?|Geb\.?-?\s?Datum|Geburts\w+|Date de naissance|生年月日",
    "sex": "Sex|Gender|Geschlecht|Sexe|性別",
    "species": "Species|Animal type|Tierart|Art|Espèce",
    "neutered": "Neutered|Spayed/Neutered|Altered|Kastriert|Stérilisée?",
    "name": "Name|Nom|名前|なまえ|仮名|愛称|センター名",
}
CLASSES = {
    "breed": "breed|rasse",
    "age": "age|alter",
    "sex": "sex|gender|geschlecht|sexe",
    "species": "species|type|tierart",
    "description": "description|excerpt|summary|bio",
}
# Classes that tell of one animal, its place in the list, or a state.
CHANGING_CLASS = re.compile(
    r"(?i)\d{3}|(?<![a-z])(odd|even|first|last|active|current|selected|loaded|lazy\w*|hidden|visible|new|featured"
    r"|(fe)?male|reserved|adopted|available|pending|kitten|adult|senior|young)(?![a-z])|^(has|is|tag|status)-"
)
# All of today's animals may be of one kind, and tomorrow's of another.
ONE_KIND_CLASS = re.compile(r"(?i)category-|dog|kitten|pupp")
