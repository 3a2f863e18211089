/* A source, and a diff to read onto it. */
#include "fuzz.h"
#include "source/diff.h"
#include "source/merge.h"

void fuzz(Arena *arena, Str input) {
    Str source = take_part(&input);
    Diff diff;
    Error err;
    if (!diff_read(arena, input, &diff, &err))
        return;
    for (const FileDiff *part = diff.items; part < diff.items + diff.count; part++) {
        Edits edits;
        if (!diff_locate(arena, part, source, &edits, &err))
            continue;
        require_sound_edits(&edits, source);
        Str after = edits_apply(arena, source, &edits);
        Str reverted;
        require(merge_texts(arena, after, after, source, &reverted, &err) && str_equal(reverted, source),
                "what is applied can be reverted");
    }
}
