// Finds the subgoals at wall corners, and links a cell to those that it reaches directly.
#include "ai/nav/support/corners.h"

#include "ai/nav/support/successors.h"
#include "sim/base/memory.h"

#include <limits.h>

// The values of a corner distance. Those between these are one more than the steps.
enum {
    NO_CORNER = 0,
    ON_CORNER = 1,
    FAR = UINT8_MAX, // see the cell FAR_STEPS ahead
    FAR_STEPS = FAR - ON_CORNER
};

// The diagonals that are blocked although both straight moves beside them are legal.
static unsigned blocked_diagonals(unsigned moves) {
    return moves & sk_turn_all(moves & SK_STRAIGHT_MOVES, 3) & ~(moves >> SK_STRAIGHT_DIRECTIONS);
}

unsigned sk_grazing_slants(unsigned moves) {
    const unsigned pairs = blocked_diagonals(moves) | blocked_diagonals(moves) >> 2;
    return (pairs >> 1 & 1) | (pairs & 1) << 1;
}

static void mark_corner_distances(SkCornerDistances *corner_distances,
                                  const SkSearchGrid *search_grid, SkNode corner, int slant) {
    for (int straight = 0; straight < SK_STRAIGHT_DIRECTIONS; straight++) {
        SkNode node = corner;
        int distance = ON_CORNER;
        do {
            corner_distances[node].to[straight] = (uint8_t)distance;
            distance += distance < FAR;
            node -= search_grid->step[straight];
        } while (search_grid->open[node] &&
                 !(sk_grazing_slants(search_grid->moves[node]) >> slant & 1));
    }
}

bool sk_corners_prepare(SkCorners *corners, SkTables *tables, const SkSearchGrid *search_grid,
                        int limit) {
    int count = 0;
    for (SkNode node = 0; node < search_grid->size; node++) {
        count += blocked_diagonals(search_grid->moves[node]) != 0;
    }
    if (count > limit) {
        return false;
    }
    SK_TABLE(tables, corners->cells, count);
    SK_TABLE(tables, corners->numbers, search_grid->size);
    for (int slant = 0; slant < SK_SLANTS; slant++) {
        SK_TABLE(tables, corners->corner_distances[slant], search_grid->size);
    }
    for (SkNode node = 0; corners->count < count; node++) {
        if (blocked_diagonals(search_grid->moves[node])) {
            corners->numbers[node] = corners->count;
            corners->cells[corners->count++] = sk_search_grid_cell(search_grid, node);
            for (unsigned left = sk_grazing_slants(search_grid->moves[node]); left;
                 left &= left - 1) {
                const int slant = __builtin_ctz(left);
                mark_corner_distances(corners->corner_distances[slant], search_grid, node, slant);
            }
        }
    }
    return true;
}

// The steps to the corner that a cell sees, or the greatest number if there is none.
static inline unsigned look(const SkCornerDistances *corner_distances,
                            const SkSearchGrid *search_grid, SkNode node, int straight) {
    unsigned steps = 0;
    for (; __builtin_expect(corner_distances[node].to[straight] == FAR, 0); steps += FAR_STEPS) {
        node += FAR_STEPS * search_grid->step[straight];
    }
    return steps + corner_distances[node].to[straight] - ON_CORNER;
}

// Walks the diagonal and looks both ways from it, for corners nearer than any seen so far.
// Each is written down before it is judged, which spares a branch that cannot be predicted.
static inline SkNode *link_quadrant(const SkCornerDistances *corner_distances,
                                    const SkSearchGrid *search_grid, SkNode node, int diagonal,
                                    const unsigned *seen, SkNode *links, int64_t *work) {
    const int sides[] = {sk_turn(diagonal, 0), sk_turn(diagonal, 1)};
    unsigned nearest[] = {seen[sides[0]], seen[sides[1]]};
    int walked = 0;
    for (; search_grid->moves[node] >> diagonal & 1; walked++) {
        node += search_grid->step[diagonal];
        if (corner_distances[node].to[0] == ON_CORNER) {
            *links++ = node;
            break;
        }
        for (int i = 0; i < 2; i++) {
            const unsigned steps = look(corner_distances, search_grid, node, sides[i]);
            const bool nearer = steps < nearest[i];
            *links = node + (int)steps * search_grid->step[sides[i]];
            links += nearer;
            nearest[i] = nearer ? steps : nearest[i];
        }
    }
    *work += walked;
    return links;
}

int sk_corners_link(const SkCorners *corners, const SkSearchGrid *search_grid, SkCell cell,
                    unsigned slants, SkNode *links, int64_t *work) {
    const SkNode start = sk_search_grid_node(search_grid, cell);
    SkNode *end = links;
    unsigned seen[SK_SLANTS][SK_STRAIGHT_DIRECTIONS];
#pragma GCC unroll 4
    for (int straight = 0; straight < SK_STRAIGHT_DIRECTIONS; straight++) {
        const SkNode next = start + search_grid->step[straight];
        unsigned nearest = UINT_MAX;
        for (int slant = 0; slant < SK_SLANTS; slant++) {
            const unsigned steps =
                look(corners->corner_distances[slant], search_grid, next, straight);
            seen[slant][straight] = steps + (steps < UINT_MAX);
            nearest = steps < nearest ? steps : nearest;
        }
        *end = next + (int)nearest * search_grid->step[straight];
        end += nearest < UINT_MAX;
    }
#pragma GCC unroll 4
    for (int diagonal = SK_STRAIGHT_DIRECTIONS; diagonal < SK_DIRECTIONS; diagonal++) {
        const int slant = diagonal % SK_SLANTS;
        if (slants >> slant & 1) {
            end = link_quadrant(corners->corner_distances[slant], search_grid, start, diagonal,
                                seen[slant], end, work);
        }
    }
    for (SkNode *link = links; link < end; link++) {
        *link = corners->numbers[*link];
    }
    return (int)(end - links);
}
