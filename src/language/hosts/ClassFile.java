package counterex;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One of the solution's classes, edited for the host (JVMS 4), which works on every JDK, unlike a
 * security manager. {@code System.exit} and {@code FileDescriptor.in}, {@code out} and {@code err}
 * are pointed at the host. Static fields lose their {@code final}, and the static initializer gets
 * a copy that can be called again.
 */
final class ClassFile {
    /** The name of that copy. */
    static final String INITIALIZER = "counterex$initialize";

    /** Members that change the JVM for later cases. A class that uses one runs cold. */
    private static final List<String> LASTING = Arrays.asList(
            "java/lang/Runtime.exit", "java/lang/Runtime.halt", "java/lang/Runtime.exec",
            "java/lang/Runtime.addShutdownHook", "java/lang/ProcessBuilder.start",
            "java/lang/System.setProperty", "java/lang/System.setSecurityManager",
            "java/util/Locale.setDefault", "java/util/TimeZone.setDefault");
    /** Beginnings of members that reach neither the streams nor the solution's other classes. */
    private static final List<String> SELF_CONTAINED = Arrays.asList(
            "java/util/", "java/math/", "java/lang/Math.", "java/lang/String", "java/lang/Integer.",
            "java/lang/Long.", "java/lang/Double.", "java/lang/Character.",
            "java/lang/Class.desiredAssertionStatus");

    private static final int POOL_COUNT_AT = 8;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    /** The bytes that follow each tag; for text, those before the text. */
    private static final int[] ENTRY_BYTES = {
        0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2,
    };
    private static final int ENUM = 0x4000;
    private static final int SYNTHETIC = 0x1000;
    /** The bytes before the attributes of a field or method, and before an attribute's contents. */
    private static final int MEMBER_HEAD = 8;
    private static final int ATTRIBUTE_HEAD = 6;
    private static final int GETSTATIC = 0xb2;
    private static final int INVOKEINTERFACE = 0xb9;
    /** Each instruction's length, by opcode. A 0 is for switches, subroutines and lambdas. */
    private static final String INSTRUCTION_BYTES = "1111111111111111" + "2323322222111111"
            + "1111111111111111" + "1111112222211111" + "1111111111111111" + "1111111111111111"
            + "1111111111111111" + "1111111111111111" + "1111311111111111" + "1111111113333333"
            + "3333333300001111" + "1133333335032311" + "3311043300";

    /** The names of the static fields that are not constants. */
    final List<String> staticFields = new ArrayList<>();
    /** Whether setting those to zero and calling the initializer makes the class as new. */
    boolean canStartOver = true;
    boolean hasInitializer;
    /** Whether it makes no difference when the initializer runs. */
    boolean isIndependent = true;
    final byte[] edited;

    private final ByteBuffer file;
    /** Where each pool entry's contents start, just after its tag. */
    private final int[] entries;
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private final DataOutputStream pool = new DataOutputStream(added);
    private int poolCount;

    ClassFile(byte[] bytes) throws IOException {
        file = ByteBuffer.wrap(bytes);
        poolCount = file.getChar(POOL_COUNT_AT);
        entries = new int[poolCount];
        int poolEnd = POOL_COUNT_AT + 2;
        int next = 1;
        while (next < poolCount) {
            int tag = bytes[poolEnd];
            entries[next] = poolEnd + 1;
            poolEnd += 1 + ENTRY_BYTES[tag] + (tag == UTF8 ? file.getChar(poolEnd + 1) : 0);
            next += tag == LONG || tag == DOUBLE ? 2 : 1;
        }
        // An interface's fields must stay final, and the JVM remembers an enum's constants.
        boolean isPlain = (file.getChar(poolEnd) & (Modifier.INTERFACE | ENUM)) == 0;
        int interfaces = poolEnd + 3 * Character.BYTES;
        int methods = readFields(interfaces + 2 + 2 * file.getChar(interfaces), isPlain);
        byte[] initializer = copyInitializer(methods, nameAt(poolEnd + 2), isPlain);
        redirectMembers();
        file.putChar(POOL_COUNT_AT, (char) poolCount);
        edited = ByteBuffer.allocate(bytes.length + added.size() + initializer.length)
                .put(bytes, 0, poolEnd).put(added.toByteArray())
                .put(bytes, poolEnd, methods + 2 - poolEnd).put(initializer)
                .put(bytes, methods + 2, bytes.length - methods - 2).array();
    }

    /** Returns where the fields end. */
    private int readFields(int start, boolean isPlain) {
        int at = start + 2;
        for (int left = file.getChar(start); left > 0; left--) {
            int flags = file.getChar(at);
            if (Modifier.isStatic(flags) && attribute(at, "ConstantValue") != 0) {
                canStartOver &= Modifier.isFinal(flags);
            } else if (Modifier.isStatic(flags)) {
                canStartOver &= isPlain;
                staticFields.add(textAt(at + 2));
                file.putChar(at, (char) (isPlain ? flags & ~Modifier.FINAL : flags));
            }
            at = memberEnd(at);
        }
        return at;
    }

    /** Returns the method to add, which may be nothing. */
    private byte[] copyInitializer(int methods, String className, boolean isPlain)
            throws IOException {
        int at = methods + 2;
        for (int left = file.getChar(methods); left > 0 && !hasInitializer; left--) {
            hasInitializer = "<clinit>".equals(textAt(at + 2));
            at = hasInitializer ? at : memberEnd(at);
        }
        canStartOver &= isPlain || !hasInitializer;
        if (!hasInitializer || !isPlain) {
            return new byte[0];
        }
        isIndependent = keepsToItself(attribute(at, "Code"), className);
        file.putChar(methods, (char) (file.getChar(methods) + 1));
        return ByteBuffer.wrap(Arrays.copyOfRange(file.array(), at, memberEnd(at)))
                .putChar((char) (Modifier.PRIVATE | Modifier.STATIC | SYNTHETIC))
                .putChar((char) addText(INITIALIZER)).array();
    }

    /** Whether the code uses nothing but its class's own static fields and plain library calls. */
    private boolean keepsToItself(int code, String className) {
        int at = code + 2 * Integer.BYTES;
        int end = at + file.getInt(code + Integer.BYTES);
        while (at < end) {
            int opcode = Byte.toUnsignedInt(file.get(at));
            int length = INSTRUCTION_BYTES.charAt(opcode) - '0';
            if (length == 0) {
                return false;
            } else if (opcode >= GETSTATIC && opcode <= INVOKEINTERFACE) {
                String member = memberAt(entries[file.getChar(at + 1)]);
                boolean isKnown = opcode <= GETSTATIC + 1 && member.startsWith(className + ".")
                        && staticFields.contains(member.substring(className.length() + 1));
                for (String beginning : SELF_CONTAINED) {
                    isKnown |= member.startsWith(beginning);
                }
                if (!isKnown) {
                    return false;
                }
            }
            at += length;
        }
        return true;
    }

    private void redirectMembers() throws IOException {
        for (int at : entries) {
            boolean isMember = at != 0 && (file.get(at - 1) == FIELD || file.get(at - 1) == METHOD);
            String owner = isMember ? newOwner(memberAt(at)) : null;
            if (owner != null) {
                int name = addText(owner);
                pool.writeByte(CLASS);
                pool.writeShort(name);
                file.putChar(at, (char) poolCount);
                poolCount++;
            }
        }
    }

    private int addText(String text) throws IOException {
        pool.writeByte(UTF8);
        pool.writeUTF(text);
        poolCount++;
        return poolCount - 1;
    }

    /** Where the contents of a field's or method's attribute start, or 0 if it has none. */
    private int attribute(int member, String name) {
        for (int at = member + MEMBER_HEAD; at < memberEnd(member); at = attributeEnd(at)) {
            if (name.equals(textAt(at))) {
                return at + ATTRIBUTE_HEAD;
            }
        }
        return 0;
    }

    private int attributeEnd(int start) {
        return start + ATTRIBUTE_HEAD + file.getInt(start + 2);
    }

    private int memberEnd(int member) {
        int at = member + MEMBER_HEAD;
        for (int left = file.getChar(at - 2); left > 0; left--) {
            at = attributeEnd(at);
        }
        return at;
    }

    /** The text that the index at this position refers to. */
    private String textAt(int position) {
        int text = entries[file.getChar(position)];
        return new String(file.array(), text + 2, file.getChar(text), StandardCharsets.UTF_8);
    }

    /** The name of the class or member that the index at this position refers to. */
    private String nameAt(int position) {
        return textAt(entries[file.getChar(position)]);
    }

    private String memberAt(int entry) {
        return nameAt(entry) + "." + nameAt(entry + 2);
    }

    /** The class that has a stand-in for this member, or null. */
    private static String newOwner(String member) {
        if (LASTING.contains(member)) {
            Host.giveUp();
        }
        switch (member) {
            case "java/lang/System.exit":
                return "counterex/Host";
            case "java/io/FileDescriptor.in":
            case "java/io/FileDescriptor.out":
            case "java/io/FileDescriptor.err":
                return "counterex/Case";
            default:
                return null;
        }
    }
}
