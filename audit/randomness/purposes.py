"""What each statistical test looks for, in one plain sentence, by the name that it reports."""

_OF_OUTCOMES = {
    "composition": "A deal or draw that holds more copies of a card or number than exist.",
    "frequency chi-square": "A value that comes too often or too seldom.",
    "frequency of lower digits": "Last digits or groups of bits that come too often or too seldom.",
    "frequency of each value": "One value of a wide range that comes too often or too seldom.",
    "card by position": "A card that comes too often or too seldom at one position in the deal.",
    "value by position": "A value that comes too often or too seldom at one position in the draw.",
    "Kolmogorov-Smirnov": "A general bias towards low or high values.",
    "order statistic": "Lowest, middle or highest values of a group that are too low or too high.",
    "drift": "A stretch of the sample that is biased, even if the whole looks fair.",
    "adjacency": "A card or value that tends to come straight after another.",
    "adjacency of lower digits": "A value whose last digits depend on those of the value before.",
    "rank adjacency": "A rank that tends to come straight after another.",
    "suit adjacency": "A suit that tends to come straight after another.",
    "adjacent numbers": "Neighbours, such as 17 and 18, drawn together too often or too seldom.",
    "interplay correlation of places": "Two positions in a draw whose values are related.",
    "interplay correlation of values": "Two values that share a draw too often or too seldom.",
    "runs within rows": "Too many or too few rising, high or low stretches within a draw.",
    "serial correlation within rows": "Values that are related to those just before in their draw.",
    "fixed points": "Too many or too few cards left where they were before the shuffle.",
    "parity": "A shuffle that favours an even, or an odd, number of swaps.",
    "rising sequences": "Traces of the starting order, as left by too few riffle shuffles.",
    "precedence": "A card that tends to come before another, at any distance.",
    "poker hands": "A poker hand that is dealt too often or too seldom.",
    "runs": "Too many or too few rising, high or low stretches of successive outcomes.",
    "serial correlation": "Outcomes that are related to those shortly before them.",
    "serial pairs": "Pairs of successive outcomes that come too often or too seldom.",
    "serial triples": "Triples of successive outcomes that come too often or too seldom.",
    "serial low bits": "Patterns in the lowest bits of successive outcomes.",
    "poker": "Too many or too few repeats within small groups of successive outcomes.",
    "permutation": "Successive outcomes that favour one order of size, such as low, high, middle.",
    "gap": "Gaps between repeats of a value that are too long or too short.",
    "coupon collector": "Too many or too few draws needed to see every value of a set.",
    "Poisson": "Outcomes that come in clumps, or that are spread too evenly.",
    "subsequences": "A bias that shows only in every second outcome, every third, and so on.",
    "overlaps": "Draws that share too many or too few values with the draws just before.",
    "previous row, by position": "Values that keep the position they had in the previous draw.",
    "previous row, by adjacency": "Values that keep the neighbour they had in the previous draw.",
    "previous row, by rising sequences": "A deck made by lightly shuffling the previous one.",
    "duplicates": "Whole draws that repeat too often, as from a short seed, or too seldom.",
    "duplicate openings": "Draws that begin with the same values too often.",
    "duplicate stretches": "A series of draws that comes again, as when a generator restarts.",
    "each outcome against its weight": "An outcome that is too common or too rare for its weight.",
    "successive outcomes": "An outcome that tends to follow another, or that repeats too seldom.",
    "interplay of columns": "Two reels or columns of one draw that are related.",
    "interplay of columns, value by value": (
        "Two particular values, on two reels or columns, that come together too often or seldom."
    ),
    "interplay of three columns": "Three neighbouring reels or columns that are related.",
    "columns of the next row": "A reel or column that is related to another in the next draw.",
    "values of exactly 1": "More fractions of exactly 1 than rounding can explain.",
    "jokers": "Jokers that come too often or too seldom, in one position or near the top.",
}
# NIST SP 800-22, under the names that NIST's program prints.
_OF_BITS = {
    "Frequency": "Too many ones or too many zeros in the bits.",
    "BlockFrequency": "Short blocks of bits whose share of ones varies too much.",
    "CumulativeSums": "A running total of ones against zeros that strays too far.",
    "Runs": "Bits that switch between 0 and 1 too often or too seldom.",
    "LongestRun": "Longest stretches of ones that are too long or too short.",
    "Rank": "Stretches of bits that are linear combinations of nearby stretches.",
    "FFT": "Patterns of bits that repeat at regular intervals.",
    "NonOverlappingTemplate": "A short pattern of bits that comes too often or too seldom.",
    "OverlappingTemplate": "A stretch of nine ones that comes too often or too seldom.",
    "Universal": "Bits that could be compressed, because their patterns come again too soon.",
    "ApproximateEntropy": "A bit that can be partly predicted from those just before it.",
    "RandomExcursions": (
        "A running total of the bits that visits a level too often or too seldom between two "
        "returns to zero."
    ),
    "RandomExcursionsVariant": (
        "A running total of the bits that visits a level too often or too seldom in all."
    ),
    "LinearComplexity": "Bits that a short feedback shift register could have made.",
    "Serial": "Overlapping patterns of bits, all of one length, that are not equally common.",
}

PURPOSES = _OF_OUTCOMES | _OF_BITS
