package darn_runtime.running;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** What a test can change in the JDK itself, and is put back before each run. */
final class Surroundings {
    private static final int MOST_OUTPUT_BYTES = 32 << 20;

    private final Properties properties = (Properties)System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Sink output = new Sink();
    private final Sink errors = new Sink();

    private static final class Sink extends OutputStream {
        private ByteArrayOutputStream kept;
        private long size;

        @Override
        public void write(int each) {
            write(new byte[] {(byte)each}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            size += length;
            if (size > MOST_OUTPUT_BYTES) {
                Meter.halt(new Meter.Stop(Status.FLOODED, "it prints too much", 0));
            }
            if (kept != null) {
                kept.write(bytes, start, length);
            }
        }
    }

    /** `input` is null unless the output is wanted. */
    void reset(byte[] input) {
        System.setProperties((Properties)properties.clone());
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        output.kept = input == null ? null : new ByteArrayOutputStream();
        forgetVolume();
        System.setIn(new ByteArrayInputStream(input == null ? new byte[0] : input));
        System.setOut(new PrintStream(output, true));
        System.setErr(new PrintStream(errors, true));
    }

    void forgetVolume() {
        output.size = 0;
        errors.size = 0;
    }

    byte[] output() {
        return output.kept.toByteArray();
    }
}
