"""The weights and thresholds of segmentation, by stage. They were set by trial on real and rendered photos.

Units: a *piece* is the usual area of one, and a *side* its square root. *Sigmas* are multiples of the
background's own noise, and *levels* run from 0 to 255. *Pixels* are those of the copy that a stage works on.
A pair that is given no other meaning is a lower and an upper limit. `candidates.Region` defines its measures.
"""

# search: where to look
QUICK_PIXELS, COARSE_PIXELS, FINE_PIXELS = 2.5e5, 4e5, 1.8e6  # in a reduced copy; these bound the time
SHORTEST = 24  # pixels across a copy that can hold a piece
FINE_SIDE, COARSEST_SIDE = 64, 44.8  # pixels along a piece: best for rough outlines; worth a larger copy
BACKGROUNDS = 2  # plain ones to try: a mat, and the table round it
SIZES = 3  # to try on each: a chair or a built part may outvote the pieces
PLACE_MARGIN = 0.15  # of a drawn outline's width that is read round it, for the pieces that it crosses
LEAST_BARE = 0.12  # of a photo; a quick look takes a smaller background for a picture's sky
SUSPECT_AREA, SUSPECT_FLAWS = (0.3, 2), 1  # pieces; what may be a piece must not tint the background
ZOOM_REACH = 6  # sides round the thick of some specks, enough for several pieces
POINT_REACHES = 3, 1.7  # sides round a point: with neighbours to learn from; with one background only
POINT_SMALLEST = 1 / 9  # of the reach; a narrower region under a finger is print
STRAY_HOLE = 0.6, 3  # pieces; a hole in another background that may be a piece and its shadow
MOST_STRAYS = 24  # holes that get a look of their own, which bounds the time
STRAY_OVERLAP = 0.3  # of a stray; with more on known ground, it has been judged already

# background: region growing on a grid of cells
CELLS, CELLS_PER_KNOT = 40_000, 4  # in a photo, enough to show between pieces; along a knot of a smooth field
LIGHT_REACH, NOISE_REACH, COLOUR_REACH = 3.5, 1.5, 1.3  # knots of blur; the light must not bend into a piece
WIDER_BLUR, ANYWHERE = (
    (3, 1e-2),
    1e-9,
)  # to bridge gaps: reaches and weight of a faint blur; weight of any knot
CALM_QUANTILE, CALM = 0.3, (3, 1)  # a calm cell's gradient is within so many times that quantile, plus levels
SMALLEST_BACKGROUND = 0.06  # of the cells; less is a patch of print
SEED_COLOUR = 10  # levels from the commonest colour, to take in the bins next to it
BLACK = 10  # levels added to a colour, so that black has a direction and a logarithm
LIGHTER_LIMIT, TINT_LIMIT = (4, 3), (2.5, 1.5)  # times the median error, plus levels; light varies more
TINT_WEIGHT = 4  # levels of lightness that one of tint counts for
TOO_SMOOTH = 0.55, 2  # times a grainy background's roughness, less levels: below that lies print
GLARE_SLACK, GROWING_SLACK = 4, 10  # levels of error allowed: per level of the light's slope; until settled
LEAST_FOOTHOLD = 0.002  # of the cells, known already, that a doubtful patch needs in order to join
LEAST_GROWTH, MOST_GROWING, SETTLING = 0.004, 13, 3  # of the cells a round; rounds; strict rounds to end on
SMALLEST_SHADE, SHADE_TINT = 0.015, 12  # of the cells in a shadow or a glare; levels of tint that it may add
SOFT = (
    2,
    0.3,
    0.012,
)  # its detail is within: times the background's, plus levels, plus levels per level of slope
SHADE_CONTACT = 0.15  # of its cells near the background that touch it; print is fenced off nearly all round
PATTERN_BLOCKS, PATTERN_REACH = 6, 0.55  # across a photo; the share of them in which a pattern's colours show
PATTERN_BINS = 10, 2  # per unit of log hue and of log lightness; the second is coarse, as light is uneven
SMALLEST_PATTERN = 0.25  # of the cells; less is a colour that many pieces share

# features
PRINT, SURE, BARE = 6, 10, 3  # sigmas of colour: probably print; beyond any shadow; like the background
MARK, EDGE, STRONG_EDGE = 5, 7, 20  # sigmas: stands out at all; a clear edge; one that no JPEG block makes
LEAST_NOISE, LEAST_TINT_NOISE, LEAST_EDGE_NOISE = 1.5, 0.7, 1.0  # levels, for flawless scans and drawings
NOISE_OUTLIER = 4  # times the usual noise; more is a crumb or a crease
SHADOW_DEPTH, SHADOW_TINT = 0.11, 0.025  # a shadow's sigma: of the brightness; in tint, of the darkening
VIVID, BLEED = 8, 0.03  # levels of tint in vivid print, and the share that lenses and JPEG spread round it
EDGE_GAIN = 2.5  # restores what taking away the surrounding slope costs a sharp edge
GRAINY = 6.0  # levels of noise from which grain is a cue of its own
TEXTURE_CLIP, TEXTURE_OUTLIER = 3.5, 4  # sigmas: keeps strong colour from spreading; is not background
FEWEST_SAMPLES = 100  # bare pixels that give a covariance
COLOUR_BINS, COLOUR_KNEES = 28, (70, 16, 16)  # per axis; the levels within which half of the bins lie
BIN_BLUR = 0.2  # of a bin's count that goes to its neighbours, as counts are sparse
UNSEEN_PRINT, UNSEEN_BARE = 3e-4, 5e-5  # shares added to each bin: a colour never seen is likelier print
RIM_SURPLUS = 1.5  # times commoner along outlines than inside: such a dark colour is shadow or side wall
MOST_ODDS = 2  # log odds that one pixel's colour can give

# candidates
THRESHOLDS = (6, 7, 1), (13, 20, 1), (3.5, 2.5, 1), (4.5, 5, 2)  # colour and edge sigmas; gap radius, pixels
QUICK_THRESHOLDS = 3  # the last one only mends outlines, which a quick look does not need
LARGEST_HOLE = 0.03  # of the photo; edges that fence in more run round bare background
HALF_DARK = 0.5  # of the contrast of a large grey area, at which its edge lies
GREY_FENCES = (7, 1), (3.5, 4)  # edge sigmas and gap radius round it; a large piece's gaps are wide
FLOODED, LINE_RADIUS = 0.6, 3  # of the photo, fenced in by a ruled mat's lines; pixels that erase those
FAINT = 4  # sigmas of colour or texture that count where edges do not help
LEARNT_ODDS = 0.5  # log odds of print that need no edge to fence them
RAGGED, BOLD = 0.45, 0.35  # flaws that betray blur; the share of print's contrast at which its edge then lies
SMALLEST_REGION, SHORTEST_BORDER = 50, 36  # pixels within and round; less is noise
SAME_OUTLINE = 0.002, 0.05, 150  # of its length: between middles, and in length; the least length in pixels
LONG_OUTLINE = 2000  # pixel borders: more than a pair has, whose notches the points still show
POINTS, JITTER, CURVE = 192, 1.0, 2.5  # round a rough outline; points of blur that hide pixels, and wobble
FRAME, GRAZE = 0.6, 0.35  # pixels from the frame that lie on it; sides of outline that may, in a whole piece
BLIND = 0.1, 2  # of a region's sharpness, plus sigmas: below that, a point is on no edge
WOBBLE_PER_FLAW = 40  # radians
BLIND_FLAWS = 0.3, 6, 0.4, 3  # for no edge: base, sigmas of sharpness per flaw, limits; grain hides edges
ASIDE, FAINT_OUTSIDE = (2, 16), 0.2  # exposure is read pixels + width / n away; of the contrast inside
NOTCH, SPIKE, SPIKE_WEIGHT = (4, 1.2), (3, 1.7), 3  # points and the radians that a die can turn within them
CORE_DEPTH = 14  # parts of a side; one part inside a rough outline there is only print
CAMOUFLAGED, HIDDEN = 0.015, 0.002  # of print that looks bare: grain must count; whole pieces may be hidden
TEXTURE_ODDS = 1.3, 3.2, -1, 3.5  # log odds per sigma of texture, the sigmas at evens, and limits
SCRAP_SIDE, SCRAP_BARE = 40, 2.5  # pixels along a piece to tell scraps from noise; sigmas of hidden print
SCRAP_CONTRAST, SCRAP_MARGIN = 12, 0.1  # levels that make an edge a scrap; sides clear of pieces' shadows
SCRAP_REACHES = 0.12, 0.25, 0.4  # sides over which scraps are closed, nearest first
SCRAP_AREA, SCRAP_VIVID = (0.55, 1.5), (0.01, 0.7)  # pieces; share that is sure print: all is no hidden piece
SCRAP_EXPOSURE = 0.8  # closed scraps lie in the open, unlike a fringe of the table's edge

# touching
CROWD = 1.4, 6  # pieces in a region worth parting; a larger one is a mat's edge with pieces on it
SINGLE_AREA, SINGLE_FLAWS, SINGLE_EXPOSURE = (0.6, 1.3), 0.9, 0.85  # a region that is plainly one piece
LEAST_UNCLAIMED = 0.15  # pieces of print that a crowd must add to those known
GAP_RADIUS = 50  # parts of a side; background that is narrower than one part may be print
NOTCH_REACH, LEAST_NOTCH, MOST_NOTCHES = 16, 0.45, 1500  # parts of a side; radians within one; bounds memory
WIDEST_CONTACT, LEAST_FACING = 0.75, 0.3  # sides between two notches; the cosine by which they face
WIDTH_COST, BREAK_GAIN = 5, 0.6  # radians of notch per side of width; per log sigma of edge along the contact
PLAIN_CONTACT, ANY_CONTACT = 0.9, 0.2  # radians: to revise a piece's size; to propose parts of a known size
OVERSHOOT, FRAGMENT = 1.5, 0.5  # pixels that carry a cut clean through; pieces: less is a knob cut off
PAIR_TRIALS, PAIR_SIZE, PAIR_AREA = 5, 0.3, 2.3  # regions tried as pairs; their log size; pieces in one
PAIR_CONCAVITY = 8  # radians that two pieces and the notches between them have at least
MOST_SHRINKING = 0.75  # of the usual area that is left once crowds no longer inflate it

# joined
JOINED_AREA, LONE_PAIR = (
    1.55,
    (11, 1.35),
)  # pieces in a region that may be two; else its concavity and elongation
SEAM_CONCAVITY = 6  # radians that the knob and the socket of a seam add to the two halves
MOST_JOINED = 24  # regions tried in a photo, which bounds the time
PAIR_WIDTH, MOST_ENLARGING, SEAM_REACH = 130, 1.5, 3  # pixels along a pair; times; pixels to a line's sides
END_SHARE, STROKE_SLACK = (
    0.22,
    0.22,
)  # of a pair, at each end, that is surely one piece's; widths that a hand strays
PLAIN_SHARE, LEAST_VALLEY = (
    0.8,
    0.012,
)  # the quantile of darkness, plus so much log brightness, that is one unit
SHADOW_RIM = 8  # pixels inside an outline, where a dark line is a piece's own edge beside its shadow
INSULATION, LEAK = 1.5, 1e-3  # log conductance per unit; that of the darkest line
SETTLED, MOST_SETTLING = 1e-7, 500  # of the first squared error; rounds
SEAM, SEAM_SHARE, SEAM_WINDING = 2, 0.75, 1.2  # units; of the cut; its length over its span
STROKE_POINTS, SMALLEST_PART = 48, 0.15  # along a stroke; of a region, that a player can mean to cut off
HALF_AREA = 0.55  # of a piece, or of the other half, that each half has at least

# select
PIECE_AREA, MOST_FLAWS = (0.3, 3.5), 1.1  # pieces: from a corner piece to three joined; seldom a piece beyond
VOTER_COMPACTNESS = 17, 90  # of regions that vote on the usual area: neither discs nor cracks
VOTE_POWERS = 0.8, 1.5  # of area and of flawlessness, so that a few pieces outvote many crumbs
KNOBBED, LEAST_VOTE = 5, 0.2  # radians of concavity for a full vote; a ruler is large and crisp, but has none
SIZE_STEP, SIZE_KERNEL, SIZE_WINDOW = 0.1, 0.4, 0.6  # log areas: of the search, the density, the mode's mean
COARSE_WORTH, FINE_WORTH = (4, 0.25), (2, 0.4, -0.6)  # sigmas per 1, offset; log odds per 1, offset, floor
CONTENT, MOST_CONTENT, MERIT_CONTENT = (0.05, 1.2), 0.3, 2  # of the area; log pieces; merit per log piece
OVERSIZE, MERIT_OVERSIZE = 0.35, 6  # log pieces, and the cost per unit beyond: two singles must beat a pair
MERIT_EXPOSURE, MERIT_SHARPNESS = 1.5, 0.8  # in flaws; print inside a piece is crisp too, but is not exposed
PLUMP, RAGGED_PER_FLAW, RULER = 45, 60, 4  # compactness of most pieces, and beyond it; elongation of none
SHARP_ENOUGH = 7  # sigmas; print is often crisper than a piece's edge
MOST_OVERLAP = 0.15  # pieces that two chosen regions may share
ODD_FLAWS, ODD_EXPOSURE = 0.7, 0.55  # worse than the photo's best by this much alone makes an outlier
ODD_COMPACTNESS, ODD_SHARPNESS = 0.9, 2.2  # the same, as log ratios
ODD_SIZE = 5, 0.2, 1.5  # the same in sigmas of log area; the least sigma; sigmas per median deviation
ODD_CONCAVITY = 2, 5  # oddness of a convex region, and how fast it falls with the share of usual concavity
ODD_ROUNDNESS, INDENTED = (20, 4), 24  # compactness that is odd and per unit, among pieces of over this much
TYPICAL_SIZE, TYPICAL_COMPACTNESS = 0.25, 1.5  # log pieces; times the usual: a knobbed one may be odder
RIVAL_DISTANCE, RIVAL_SIZE, MOST_RIVALS = 0.25, 0.45, 10  # widths and log area within which it is one piece
NEAT_CONCAVITY, NEAT_COMPACTNESS = 2.8, 12  # log odds per radian and per log: knobs gain, other detours lose
NEAT_SIZE, NEAT_SHARPNESS, NEAT_EXPOSURE, NEAT_FLAWS = 5, 4.8, 8, 9  # log odds per log, log, share and flaw
HEAD_START = 2  # log odds for the region with most merit, or a pale border would lose to the crisper print
SHARED, CLASH = 0.025, 400  # pieces that blurred neighbours may both hold; log odds per piece beyond

# passes: is it a puzzle?
TINY, SMALLEST = 26, 14  # pixels along a piece: its knobs blur away; nothing can be told
LEAST_CONCAVITY, LEAST_EXPOSURE, SIZE_RANGE = 3.2, 0.6, 0.9  # of a piece: radians, share and log pieces
SOLID = 13, 2.9  # compactness, and more per radian of concavity; letters and twigs are thinner
PLAINLY_KNOBBED, SPINDLY = 10, 62  # radians of concavity that excuse a compactness of up to this
SEVERAL, ALIKE, CRISP = 4, 0.25, 4  # pieces; the median deviation of their log areas; sigmas of sharpness
CONCAVITY_ALIKE, CONCAVITY_CRISP, CONCAVITY_ALONE = 4, 5.3, 7  # radians: less will do with other evidence
EXPLAINED_ALIKE, EXPLAINED_ALONE = 0.4, 0.65  # of what stands out that must be pieces, likewise
CLUTTER, CLUTTER_PIECES = (
    5,
    0.5,
)  # pieces in a blob that may be an island or the room; the share that clears it
AFLOAT = 0.7  # of its outline on bare background, for a piece that touches clutter
CLEAR_GAIN, RELIT_GAIN = (
    0.5,
    0.02,
)  # pieces of credit by which a bolder account must win; and a share, if relit
CREDIT_FLAWS = 0.35  # pieces that a flaw costs, in choosing between segmentations
LIKE_THE_REST = 0.35, 0.75, 0.7  # or else: log pieces, share of the usual concavity, and exposure
COMPANY = 3  # sides from a good piece, beyond which a doubtful region among clutter is more of it
MOST_DROPPED = 0.25  # of the regions as clutter, beyond which another background may explain more
SMALLER = 5  # times less area than the usual region has, for pieces that clutter may have outvoted
SPECKS, SPECKS_ALIKE, SPECKS_EXPLAINED = 12, 0.35, 0.25  # the same three, for things too small to judge

# refine
LONGEST_SIDE = 260  # pixels along a piece beyond which detail only costs memory
CROP_MARGIN = 25  # parts of a side; one is kept round a piece's picture, for warping
CROP_QUALITY, FULL_COLOUR_CROP = 95, 150  # of that picture as a JPEG; pixels across a small one
CLOSE_UP = 4, 160  # so few pieces of so many pixels get twice the points, which keeps their corners sharp
WORTH_TRUST, SCRAP_WORTH = 0.25, 3  # worth takes in some shadow; but it is all there is of a hidden piece
FRINGE_BATCH, FRINGE_REACH, WAYS = 64, 10, 12  # pieces that share a fringe; its steps; directions told apart
GRADES = -1.5, 0, 1.2  # log odds of print that part the kinds of colour in a fringe
NEXT_WAY, NEXT_SHADE, ANY_WAY = 0.6, 0.3, 0.03  # counts are sparse: the shares lent to these
UNSEEN_FRINGE, UNSEEN_FACE, FRINGE_ODDS = 0.001, 0.004, (-2.5, 1.5)  # shares added to each kind; log odds
TRESPASS = -2.5  # log odds per step into a neighbour
CHANGE_FLOOR, CONTRAST_FLOOR = 3, 0.25  # levels, and sigmas, so that a flat ribbon has no contrast
OWN_CONTRAST = 0.7  # the rest of the yardstick is the piece's usual contrast, so weak stretches stay weak
JUMP_COST, JUMP_POWER, WORST_SCORE = 0.9, 1.5, -8  # log odds of a jump of n steps; of a step, to bridge gaps
LEAD = 10  # points by which a path starts early, so that it closes on itself
DEEPEST_BITE, NEAR_END = 2.5, 4  # steps: inside the usual shift, by colour alone; from a ribbon's inner end
PEAK_WIDTH = 3  # steps round a path in which contrast peaks
WHOLE_STEP = 1.4  # pixels from one offset to the next, from which whole pixels will do for a search
PATCH_MARGIN = 0.06  # sides read beyond a ribbon, to serve the next ones too
BASE_BLUR, POLISH_BLUR = 1.2, 2.3  # points, against the jitter of a rough and of a final outline
CORNER = 0.2, 1.5  # spacings by which blur pulls a point in, per unit; the units from which it is a corner
SHARPEST_TURN = 1.8  # radians at one point, beyond which a path may have looped

# faults: each limit lies well beyond what the real photos that assemble completely reach
TOO_DARK, TOO_SMALL = 55, 45  # levels that all but specks stay under; photo pixels along a piece
BLURRED_EDGE = 0.042  # sides across an edge; sharp photos have 0.012 to 0.027
FAR, BLURRED_STEP = 8, 0.3  # pixels; the share of the largest change over so many that one pixel makes
GLARE = 70, 190  # levels: by which the table is whiter than usual; of white in a washed-out piece
HIDDEN_CONTRAST, HIDDEN_PRINT = 20, (0.3, 0.7)  # levels; share of a piece below that, and its flaws
CLEAR, TOUCHING = (
    0.9,
    (0.25, 0.5, 0.5),
)  # exposure; shares of pieces below it: many, most; area left per piece
SLANT = 1.3, 3.5  # times wider at the near side; standard errors of that trend
