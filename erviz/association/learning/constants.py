"""The constants of learning. Each kind of column has its own start values, and `expectations`
adjusts those to what the table is about. docs/records.md says how all were picked."""

# Start values
BELIEF = 8  # they weigh as much as this many cells
FIRM_BELIEF = 200  # and as so many at most, where they say that a cell is hardly ever new
KIN_BELIEF = 10  # and as so many for kin, in an entity's own field
LASTING_AT_FIRST = 0.05  # a field that is new less often than this is learnt as warily as those
UNVOUCHED = 100  # in an entity's own field, the most pairs that count if no other vouches for them
ENOUGH_VOUCHED = 30  # pairs, beside which half as many of those count
DOUBT = 0.5  # and the start values then weigh as so many times those,
RIVALLED_DOUBT = 0.05  # or so many, where neither of two tables holds an entity twice
VOUCHED = 2.5  # log odds with which the other own fields vouch for two rows being kin
SOME_WORD = 1.0  # and those with which they vouch for one entity,
FIRM_WORD = 4.0  # if the field in question is an identifier with one value for life
SURE_ENOUGH = 2.0  # log odds of one entity that the pair must have without that field
KIN_LEEWAY = 3  # kin agree in an own field at most so many times as often as at first
KIN_AT_FIRST = 0.3  # pairs of kin for each row
FEW_KIN = 15  # pairs of kin that are always allowed for, since a short table cannot rule them out
KIN_ALIKE = 0.03  # how often kin are at each far level of an entity's own field
SIBLINGS = 0.5  # how often kin have labels that differ in just a word or a number
KIN_AGREE = 0.5  # how often loose kin share a value that one entity would keep

# The prior on an entity's number of rows
SIZE_BELIEF = 10  # a power law weighs as much as this many entities
SIZE_TAIL = 2.5  # its exponent
FEW_ENTITIES = 40  # a table with fewer is taken for a part of a population of so many
LINKED_AT_FIRST = 0.3  # the share of the smaller of two tables that is in the other

# Chance
RARITY_BELIEF = 5.0  # a kind's rarity weighs as much as this many values of the file
NEAR_BELIEF = 0.5  # strangers expected in a shard near each RARITY_BELIEF values, at first
OUTSIDERS = 20  # entities with other values, without which all is common in a very short table
SHARD_BELIEF = 100  # a shard's usual entities a row weigh as much as this many rows of one value
SLIP_HITS = 0.03  # the chance that a slip makes one given other value
TEXT_STEEPNESS = 0.6  # how fast strangers' scores thin out, for each unit of a text's information
TEXT_STEEPNESS_RANGE = (6.0, 14.0)
TEXT_STRANGERS = 0.3  # the score that about one stranger in the table reaches
LONE_TEXT = 3  # how far strangers are overstated, where a text has no other field beside it
LONE_CROWD = 4.0  # and the most that those count as who share only its common words
CONTRASTS = (1.0, 0.85, 0.75)  # a score is multiplied by these: no contrast, a word, a number

# What lasts, and what follows from what
LASTS = 0.95  # a field lasts if any two rows of an entity agree in it so often,
STILL_LASTS = 0.65  # or so often, if it was expected to,
EXPECTED_TO_LAST = 0.1  # as it is if its start value for a new cell is under this
STRAY = 0.4  # a row repeats its entity's mistake as often as it makes one, to this power
FOLLOWS = 0.3  # the least dependence on a sharper field that counts
MOVING = (0.03, 0.8)  # how often a part of an address changes if another stays, and if it changes
COMMON = 0.1  # of the entities must show a dependence for it to count by half
WORD_BELIEF = 4  # a word's class weighs as much as this many copies of the word

# Effort
OFFERED = -12.0  # log odds of a pair that may be joined
HOPELESS = -16.0  # log odds, under the start values, of a pair that is not looked at again
FAINT_KIN = -6.0  # log odds of kin, against strangers, that are not counted
MOST_ROUNDS, FEWEST_ROUNDS = 20, 6
EARLY_ROUNDS = 3  # in which no dependence is learnt
ROW_ROUNDS = 150_000  # a long table teaches more in each round, and gets fewer
SAMPLE_ROWS, LONG = 10_000, 30_000  # a table of LONG rows is learnt from a sample
SETTLED = 0.005  # the most that a rate, or the share of the rows that move, may change in a round
