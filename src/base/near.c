#include "base/near.h"

#include <ctype.h>

enum { LONGEST_NAME = 64, LETTERS_PER_SLIP = 4, MOST_SLIPS = 3 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static int count_slips(Str a, Str b) {
    int slips[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}}; /* between the first i letters of a and j of b */
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                slips[i][j] = (int)(i + j);
                continue;
            }
            int changed = slips[i - 1][j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]);
            slips[i][j] = MIN(changed, MIN(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                slips[i][j] = MIN(slips[i][j], slips[i - 2][j - 2] + 1);
        }
    }
    return slips[a.len][b.len];
}

int near_distance(Str typed, Str known) {
    if (typed.len > LONGEST_NAME || known.len > LONGEST_NAME)
        return -1;
    int longer = (int)(typed.len > known.len ? typed.len : known.len);
    int slips = count_slips(typed, known);
    return slips <= MIN((longer + 1) / LETTERS_PER_SLIP, MOST_SLIPS) ? slips : -1;
}

const char *near_name(const char *typed, const Strings *names) {
    const char *nearest = NULL;
    int fewest = 0;
    for (size_t i = 0; i < names->count; i++) {
        int slips = near_distance(str_from(typed), str_from(names->items[i]));
        if (slips < 0 && typed[0] && str_starts(str_from(names->items[i]), typed))
            slips = MOST_SLIPS + 1;
        if (slips >= 0 && (!nearest || slips < fewest)) {
            nearest = names->items[i];
            fewest = slips;
        }
    }
    return nearest;
}
