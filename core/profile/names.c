#include "profile/names.h"

#include "value/spelling.h"

static const char TIMES[] =
    "t|time|timestamp|date|dt|day|days|week|weeks|month|months|quarter|year|years|hour|hours|"
    "minute|minutes|second|seconds|period|step|timestep|tick|epoch|cycle|age|tenure|duration|";
static const char QUANTITIES[] =
    "amount|balance|cost|count|depth|distance|dose|height|income|length|position|price|qty|"
    "quantity|rank|rate|salary|score|size|speed|sum|temperature|total|value|volume|weight|width|";
/* A name with one of these is about something else than its last word: lines_of_code. */
static const char LINKS[] = "of|to|per|by|in|";

static const char IDS[] = "id|uid|uuid|guid|oid|pid|mrn|ssn|iban|ip|";
static const char NUMBERINGS[] = "key|no|nr|nbr|number|ref|reference|";
static const char CODES[] =
    "code|zip|zip3|zip5|zipcode|postal|postcode|postalcode|pincode|plz|cep|fips|mcc|naics|sku|"
    "postleitzahl|ean|upc|gtin|isbn|drg|last4|";
/* Numbers under these names are codes too, unless another word makes them a quantity. */
static const char CLASSIFIERS[] =
    "type|category|status|state|region|country|county|district|product|item|port|";
static const char DIAGNOSES[] = "diag|diagnosis|icd|icd9|icd10|";
static const char COUNTS[] = "n|nb|num|number|";
static const char PHONES[] = "phone|telephone|tel|mobile|cellphone|phonenumber|fax|msisdn|";

static const char PEOPLE[] =
    "user|customer|cust|client|patient|employee|emp|person|passenger|member|student|subject|"
    "participant|respondent|applicant|borrower|buyer|seller|owner|author|driver|doctor|agent|"
    "manager|player|guest|visitor|contact|donor|subscriber|cardholder|holder|insured|";
static const char THINGS[] =
    "row|record|object|account|acct|order|product|item|transaction|txn|payment|invoice|loan|claim|"
    "policy|card|session|device|event|visit|case|sample|store|shop|merchant|vendor|supplier|"
    "company|org|tenant|site|school|hospital|branch|team|group|household|family|parent|movie|book|"
    "post|message|ticket|trip|flight|job|task|project|campaign|category|location|region|machine|"
    "sensor|cc|";
/* As a whole name, these say whose row it is, in numbers or in text. */
static const char OWNERS[] =
    "user|customer|patient|employee|person|member|student|participant|respondent|borrower|session|";
/* These do so only in numbers, since text would give a kind or a brand. */
static const char NUMBERED_OWNERS[] =
    "client|subject|account|device|household|encounter|store|shop|merchant|vendor|machine|";
/* Ordinary words that end in id. */
static const char WORDS_IN_ID[] =
    "paid|unpaid|prepaid|repaid|bid|lipid|acid|aid|fluid|liquid|solid|grid|hybrid|humid|valid|"
    "invalid|void|mid|rapid|covid|thyroid|steroid|opioid|centroid|android|";

static const char PERSONAL_NAMES[] =
    "surname|forename|firstname|lastname|fullname|middlename|nickname|username|fname|lname|";
static const char KINDS_OF_NAME[] = "first|last|full|middle|given|family|maiden|display|nick|";
static const char PERSONAL_DETAILS[] = "nino|passport|licence|license|address|addr|street|";
static const char BIRTHS[] =
    "dob|birth|born|birthday|birthdate|dateofbirth|geburtsdatum|naissance|nacimiento|";

static bool is_word_character(char character)
{
    return is_letter(character) || is_digit(character) || (character & 0x80);
}

/* Words part at punctuation, and at the capitals of camelCase. Returns no text after the last. */
static SmoteValue next_word(const char **name)
{
    const char *start = *name;
    while (*start && !is_word_character(*start))
        start++;
    const char *at = start + (*start != '\0');
    while (is_word_character(*at) &&
           !(is_capital(*at) && (!is_capital(at[-1]) || (is_letter(at[1]) && !is_capital(at[1])))))
        at++;
    *name = at;
    return text_between(start, at);
}

bool name_is_blank(const char *name)
{
    Scanner scanner = scanner_of(trimmed(smote_string(name)));
    /* sqlite3, pandas and readr, in that order. */
    if (take(&scanner, '?'))
        take(&scanner, '_');
    else if (!take_string(&scanner, "Unnamed: ") && !take_string(&scanner, "..."))
        return scanner.at == scanner.end;
    take_digits(&scanner);
    return scanner.at == scanner.end;
}

/* The words of a name that matter. One that is absent is empty. */
typedef struct Words {
    SmoteValue first, before_last, last;
    size_t count;
} Words;

/* What comes before `ending`, or no text if the word does not end so. */
static SmoteValue stem_before(SmoteValue word, const char *ending)
{
    size_t size = strlen(ending);
    bool ends = word.size > size && smote_same_word(word.bytes + word.size - size, size, ending);
    return smote_bytes(SMOTE_TEXT, word.bytes, ends ? word.size - size : 0);
}

static bool names_entity(SmoteValue word)
{
    return is_listed(word, PEOPLE) || is_listed(word, THINGS);
}

/* PostgreSQL folds InvoiceNo to invoiceno, and German writes Kundennummer. */
static IdName id_in_one_word(SmoteValue word)
{
    static const char *const ENDINGS[] = {"key", "no", "num", "number"};
    for (size_t i = 0; i < SMOTE_COUNT_OF(ENDINGS); i++)
        if (names_entity(stem_before(word, ENDINGS[i])))
            return NAME_NUMBERING;
    if (stem_before(word, "nummer").size > 0)
        return NAME_NUMBERING;
    if (is_listed(word, OWNERS) || is_listed(word, NUMBERED_OWNERS))
        return NAME_ENTITY;
    SmoteValue stem = stem_before(word, "id");
    if (stem.size == 0 || is_listed(word, WORDS_IN_ID))
        return NAME_NO_ID;
    return names_entity(stem) ? NAME_ID : NAME_ENDS_IN_ID;
}

static IdName id_name(const char *name, const Words *words, bool quantity)
{
    SmoteValue whole = trimmed(smote_string(name)), last = words->last;
    if (name_is_blank(name) ||
        is_listed(whole, "index|level_0|__index_level_0__|row_names|row.names|rownames|rowname|"))
        return NAME_INDEX;
    /* id_cliente is an id, but id_07 is one of a series of features. */
    bool id_first = words->count == 2 && is_listed(words->first, "id|") && !quantity &&
                    !is_digit(last.bytes[0]);
    if (id_first || is_listed(last, IDS))
        return NAME_ID;
    /* account_num and "Order #" number entities, but education_num does not. */
    if (is_listed(last, NUMBERINGS) || (whole.bytes[whole.size - 1] == '#' && names_entity(last)) ||
        (is_listed(last, "num|") && names_entity(words->before_last)))
        return NAME_NUMBERING;
    return words->count == 1 ? id_in_one_word(last) : NAME_NO_ID;
}

static bool is_personal_name(const Words *words)
{
    if (!is_listed(words->last, "name|"))
        return is_listed(words->last, PERSONAL_NAMES) ||
               (words->count == 1 && is_listed(words->last, "first|last|given|"));
    return words->count == 1 || is_listed(words->before_last, KINDS_OF_NAME) ||
           is_listed(words->before_last, PEOPLE);
}

NameClues name_clues(const char *name)
{
    NameClues clues = {0};
    Words words = {smote_string(""), smote_string(""), smote_string(""), 0};
    bool linked = false;
    const char *rest = name;
    for (SmoteValue word; (word = next_word(&rest)).size > 0; words.count++) {
        words.first = words.count ? words.first : word;
        words.before_last = words.last;
        words.last = word;
        clues.time |= is_listed(word, TIMES);
        clues.quantity |= clues.time || is_listed(word, QUANTITIES);
        clues.birth |= is_listed(word, BIRTHS);
        linked |= is_listed(word, LINKS);
    }
    SmoteValue last = words.last;
    clues.quantity |= linked || is_listed(last, WORDS_IN_ID) ||
                      (words.count > 1 && is_listed(words.first, COUNTS));
    clues.code =
        (!linked && (is_listed(last, CODES) || stem_before(last, "code").size > 0)) ||
        (!clues.quantity && (is_listed(last, CLASSIFIERS) || is_listed(words.first, DIAGNOSES)));
    SmoteValue subject = is_listed(last, NUMBERINGS) ? words.before_last : last;
    clues.phone = !linked && is_listed(subject, PHONES);
    clues.personal_detail = is_listed(subject, PERSONAL_DETAILS);
    clues.personal_name = is_personal_name(&words);
    clues.person = is_listed(last, PEOPLE);
    clues.owner = words.count == 1 && is_listed(last, OWNERS);
    clues.id = id_name(name, &words, clues.quantity);
    return clues;
}
