import java.io.*;
import java.nio.*;
import java.util.*;

public class Streaming {
    public static void main(String[] args) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(-2);
            out.writeDouble(1.5);
            out.writeUTF("é");
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        System.out.println(in.readInt() + " " + in.readDouble() + in.readUTF());
        ByteBuffer buffer = ByteBuffer.wrap(bytes.toByteArray());
        System.out.println(buffer.getShort(1) + " " + buffer.order(ByteOrder.LITTLE_ENDIAN).getLong() + " " + buffer);
        Scanner scanner = new Scanner("12 3.5 word");
        System.out.println(scanner.nextInt() + scanner.nextDouble() + scanner.next());
        System.out.println(new BufferedReader(new InputStreamReader(System.in)).readLine());
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, "UTF-8")))) {
            out.printf("%s ünï%n", new BufferedReader(new StringReader("a\nb")).lines().toList());
        }
    }
}
