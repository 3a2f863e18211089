package darn_runtime.compiling;

import darn_runtime.classes.SourceText;
import darn_runtime.wire.Value;
import java.util.List;

/** A change to a source, by characters. */
final class Edit {
    final int start;
    final int end;
    final String text;

    Edit(SourceText source, Value row) {
        start = source.characterOffset(row.get(0).index());
        end = source.characterOffset(row.get(1).index());
        text = source.decode(row.get(2).bytes());
    }

    /** A part of a text, with those of the edits that lie in it. They are in order. */
    static String apply(String source, int start, int end, List<Edit> edits) {
        StringBuilder result = new StringBuilder();
        int copied = start;
        for (Edit edit : edits) {
            if (edit.start >= start && edit.end <= end) {
                result.append(source, copied, edit.start).append(edit.text);
                copied = edit.end;
            }
        }
        return result.append(source, copied, end).toString();
    }
}
