package counterex;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/**
 * The solution's classes, with {@code System.exit} and {@code FileDescriptor.in}, {@code out}
 * and {@code err} pointed at the host. Only the constant pool changes (JVMS 4.4), which works on
 * every JDK, unlike a security manager.
 */
final class Classes {
    /** Members that change the JVM for later cases. A class that uses one runs cold. */
    private static final List<String> LASTING = Arrays.asList(
            "java/lang/Runtime.exit", "java/lang/Runtime.halt", "java/lang/Runtime.exec",
            "java/lang/Runtime.addShutdownHook", "java/lang/ProcessBuilder.start",
            "java/lang/System.setProperty", "java/lang/System.setSecurityManager",
            "java/lang/Thread.setDefaultUncaughtExceptionHandler", "java/util/Locale.setDefault",
            "java/util/TimeZone.setDefault");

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
    private static final byte[] ABSENT = {};

    private final Map<String, byte[]> patched = new ConcurrentHashMap<>();
    private final String location;
    private final JarFile jar;
    private final String mainClass;

    Classes(String location, String mainClass) throws IOException {
        this.location = location;
        this.jar = new File(location).isFile() ? new JarFile(location) : null;
        this.mainClass = jar == null
                ? mainClass : jar.getManifest().getMainAttributes().getValue("Main-Class");
    }

    /** Loads the main class anew, so that its static fields are as at the start of a JVM. */
    Method loadMain() throws ReflectiveOperationException {
        ClassLoader loader = new Loader();
        Thread.currentThread().setContextClassLoader(loader);
        Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
        if (!Modifier.isStatic(main.getModifiers())) {
            throw new NoSuchMethodException("static main");
        }
        main.setAccessible(true);
        return main;
    }

    private final class Loader extends ClassLoader {
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            byte[] bytes = patched.computeIfAbsent(name, Classes.this::read);
            if (bytes == ABSENT) {
                return Class.forName(name, false, getParent());
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    private byte[] read(String className) {
        try (InputStream stream = open(className.replace('.', '/') + ".class")) {
            return stream == null ? ABSENT : patch(stream.readAllBytes());
        } catch (IOException | IndexOutOfBoundsException unreadable) {
            Host.giveUp();
            return ABSENT;
        }
    }

    private InputStream open(String path) throws IOException {
        if (jar == null) {
            File file = new File(location, path);
            return file.isFile() ? new FileInputStream(file) : null;
        }
        ZipEntry entry = jar.getEntry(path);
        return entry == null ? null : jar.getInputStream(entry);
    }

    private static byte[] patch(byte[] bytes) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(POOL_COUNT_AT);
        // Where each entry's contents start, just after its tag.
        int[] entries = new int[count];
        int end = POOL_COUNT_AT + 2;
        int next = 1;
        while (next < count) {
            int tag = bytes[end];
            entries[next] = end + 1;
            end += 1 + ENTRY_BYTES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
            next += tag == LONG || tag == DOUBLE ? 2 : 1;
        }

        ByteArrayOutputStream added = new ByteArrayOutputStream();
        DataOutputStream pool = new DataOutputStream(added);
        for (int at : entries) {
            if (at == 0 || bytes[at - 1] != FIELD && bytes[at - 1] != METHOD) {
                continue;
            }
            String member = nameAt(file, entries, at) + "." + nameAt(file, entries, at + 2);
            String owner = newOwner(member);
            if (owner != null) {
                pool.writeByte(UTF8);
                pool.writeUTF(owner);
                pool.writeByte(CLASS);
                pool.writeShort(count);
                file.putChar(at, (char) (count + 1));
                count += 2;
            }
        }
        file.putChar(POOL_COUNT_AT, (char) count);
        return ByteBuffer.allocate(bytes.length + added.size())
                .put(bytes, 0, end).put(added.toByteArray()).put(bytes, end, bytes.length - end)
                .array();
    }

    /** The name of the class or member that the index at this position refers to. */
    private static String nameAt(ByteBuffer file, int[] entries, int position) {
        int text = entries[file.getChar(entries[file.getChar(position)])];
        return new String(file.array(), text + 2, file.getChar(text), StandardCharsets.UTF_8);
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
