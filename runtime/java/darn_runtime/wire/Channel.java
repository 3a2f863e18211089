package darn_runtime.wire;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The socket to the engine. It is the standard input, since Java cannot name a descriptor above 2. */
public final class Channel {
    private static final int VERSION = 1;

    private final DataInputStream in =
        new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    private final OutputStream out = new FileOutputStream(FileDescriptor.in);

    public Value receive() throws IOException {
        byte[] body = new byte[Integer.reverseBytes(in.readInt())];
        in.readFully(body);
        return new Value(Json.parse(new String(body, StandardCharsets.UTF_8)));
    }

    public void send(String type, Map<String, Object> fields) throws IOException {
        Map<String, Object> message = Json.object("v", VERSION, "type", type);
        message.putAll(fields);
        byte[] body = Json.write(message).getBytes(StandardCharsets.UTF_8);
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.length).order(ByteOrder.LITTLE_ENDIAN);
        out.write(frame.putInt(body.length).put(body).array());
    }
}
