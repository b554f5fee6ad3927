package counterex;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * The probes for Java, and the main class of an observed program. {@code probes.rs} writes the
 * calls, and {@code record.rs} describes the record.
 */
public final class Probes {
    private static final int HEADER = 1;
    private static final int BLOCK = 2;
    private static final int COMPARISON = 3;
    private static final int TEXTS = 4;
    private static final int ARITHMETIC = 5;
    private static final int INDEX = 6;
    private static final int CELL_BYTES = 7 * Long.BYTES;
    private static final int SITES = 1 << 15;
    private static final int ELEMENTS_PER_STEP = 4;
    private static final int LONGEST_SEARCH = 2048;
    private static final int MOST_THREADS = 64;
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final String RECORD = ".observation";

    /** By kind and site. */
    private static final Cell[][] CELLS = new Cell[INDEX + 1][SITES];
    private static final List<Cell> USED = new ArrayList<>();
    private static long steps;
    private static long mostSteps;
    private static boolean overflowed;
    private static Random chance;

    private static final class Cell {
        private int kind;
        private int site;
        private final long[] counts = new long[3];
        private long left;
        private long right;
        private String leftText = "";
        private String rightText = "";
    }

    /** Unwinds a program that has used up its steps. */
    private static final class OutOfSteps extends Error {
        private static final long serialVersionUID = 1;

        OutOfSteps() {
            super(null, null, false, false);
        }
    }

    private Probes() {
    }

    /** Runs the solution once, and writes its record. */
    public static void main(String[] args) throws Throwable {
        for (Cell cell : USED) {
            CELLS[cell.kind][cell.site] = null;
        }
        USED.clear();
        steps = 0;
        overflowed = false;
        chance = new Random(1);
        try (RandomAccessFile file = new RandomAccessFile(RECORD, "r")) {
            mostSteps = Long.reverseBytes(file.readLong());
        }
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            Method main = loader.loadClass(System.getenv("COUNTEREX_MAIN"))
                    .getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) args);
            joinThreads();
        } catch (InvocationTargetException wrapper) {
            if (!(wrapper.getCause() instanceof OutOfSteps)) {
                throw wrapper.getCause();
            }
        } finally {
            writeRecord();
        }
    }

    /** Many solutions do their work in a thread with a larger stack. */
    private static void joinThreads() throws InterruptedException {
        Thread[] threads = new Thread[MOST_THREADS];
        for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
            if (thread != Thread.currentThread() && !thread.isDaemon()) {
                thread.join();
            }
        }
    }

    public static synchronized void writeRecord() throws IOException {
        ByteBuffer record = ByteBuffer.allocate((1 + 3 * USED.size()) * CELL_BYTES);
        record.order(ByteOrder.LITTLE_ENDIAN).putLong(HEADER).putLong(steps);
        record.putLong(steps > mostSteps ? 1 : 0).putLong(overflowed ? 1 : 0).position(CELL_BYTES);
        for (Cell cell : USED) {
            record.putLong(cell.kind).putLong(cell.site);
            record.putLong(cell.counts[0]).putLong(cell.counts[1]).putLong(cell.counts[2]);
            if (cell.kind == TEXTS) {
                byte[] left = cell.leftText.getBytes(StandardCharsets.UTF_8);
                byte[] right = cell.rightText.getBytes(StandardCharsets.UTF_8);
                record.putLong(left.length).putLong(right.length);
                record.put(Arrays.copyOf(left, CELL_BYTES)).put(Arrays.copyOf(right, CELL_BYTES));
            } else {
                record.putLong(cell.left).putLong(cell.right);
            }
        }
        try (RandomAccessFile file = new RandomAccessFile(RECORD, "rw")) {
            file.write(record.array(), 0, record.position());
        }
    }

    private static Cell cell(int kind, int site) {
        Cell cell = CELLS[kind][site];
        return cell != null ? cell : newCell(kind, site);
    }

    private static synchronized Cell newCell(int kind, int site) {
        Cell cell = new Cell();
        cell.kind = kind;
        cell.site = site;
        cell.counts[0] = kind == INDEX ? Long.MIN_VALUE : 0;
        CELLS[kind][site] = cell;
        USED.add(cell);
        return cell;
    }

    public static void block(int site) {
        cell(BLOCK, site).counts[0]++;
        steps++;
        if (steps > mostSteps) {
            throw new OutOfSteps();
        }
    }

    /** Counts the steps of a library call that goes over a string or a list. */
    public static void work(Object receiver) {
        if (receiver instanceof String || receiver instanceof StringBuilder) {
            steps += ((CharSequence) receiver).length() / ELEMENTS_PER_STEP;
        } else if (receiver instanceof List) {
            steps += ((List<?>) receiver).size() / ELEMENTS_PER_STEP;
        }
    }

    public static void arraycopy(Object from, int start, Object to, int place, int length) {
        System.arraycopy(from, start, to, place, length);
        steps += length / ELEMENTS_PER_STEP;
    }

    /** Unsigned, and less one, so that no gap at all is the widest. */
    private static long gap(long left, long right) {
        return (left < right ? right - left : left - right) - 1;
    }

    public static int order(long left, long right, int site) {
        Cell cell = cell(COMPARISON, site);
        int order = Long.compare(left, right);
        cell.counts[order + 1]++;
        if (Long.compareUnsigned(gap(left, right), gap(cell.left, cell.right)) < 0) {
            cell.left = left;
            cell.right = right;
        }
        return order;
    }

    public static void compare(int left, int right, int site) {
        order(left, right, site);
    }

    public static int orderNanLow(double left, double right, int site) {
        order((long) left, (long) right, site);
        return left > right ? 1 : left == right ? 0 : -1;
    }

    public static int orderNanHigh(double left, double right, int site) {
        order((long) left, (long) right, site);
        return left < right ? -1 : left == right ? 0 : 1;
    }

    public static void equate(Object left, Object right, int site) {
        if (left instanceof String && right instanceof String) {
            noteTexts((String) left, (String) right, left.equals(right), site);
        } else if (isWhole(left) && isWhole(right)) {
            order(((Number) left).longValue(), ((Number) right).longValue(), site);
        }
    }

    private static boolean isWhole(Object value) {
        return value instanceof Integer || value instanceof Long;
    }

    public static void search(Object text, Object word, int site) {
        if (text instanceof String && word instanceof String) {
            String start = beginning((String) text, LONGEST_SEARCH);
            noteTexts(start, (String) word, start.contains((String) word), site);
        }
    }

    private static String beginning(String text, int length) {
        return text.substring(0, Math.min(text.length(), length));
    }

    private static void noteTexts(String left, String right, boolean matched, int site) {
        Cell cell = cell(TEXTS, site);
        cell.counts[matched ? 1 : 0]++;
        if (!matched) {
            cell.leftText = beginning(left, CELL_BYTES);
            cell.rightText = beginning(right, CELL_BYTES);
        }
    }

    private static Cell notePeak(int kind, int site, long value) {
        Cell cell = cell(kind, site);
        cell.counts[0] = Math.max(cell.counts[0], value);
        return cell;
    }

    public static void index(Object array, int position, int site) {
        if (array != null) {
            notePeak(INDEX, site, (long) position - Array.getLength(array));
        }
    }

    private static long noteResult(long result, boolean wrapped, long limit, int site) {
        overflowed |= wrapped;
        Cell cell = notePeak(ARITHMETIC, site, wrapped ? Long.MAX_VALUE : Math.abs(result));
        cell.counts[1] = limit;
        return result;
    }

    public static int narrow(long value, int site) {
        return (int) noteResult(value, (int) value != value, Integer.MAX_VALUE, site);
    }

    public static int add(int left, int right, int site) {
        return narrow((long) left + right, site);
    }

    public static long add(long left, long right, int site) {
        long sum = left + right;
        return noteResult(sum, ((left ^ sum) & (right ^ sum)) < 0, Long.MAX_VALUE, site);
    }

    public static int subtract(int left, int right, int site) {
        return narrow((long) left - right, site);
    }

    public static long subtract(long left, long right, int site) {
        long difference = left - right;
        boolean wrapped = ((left ^ right) & (left ^ difference)) < 0;
        return noteResult(difference, wrapped, Long.MAX_VALUE, site);
    }

    public static int multiply(int left, int right, int site) {
        return narrow((long) left * right, site);
    }

    public static long multiply(long left, long right, int site) {
        long product = left * right;
        boolean wrapped = Math.multiplyHigh(left, right) != product >> (Long.SIZE - 1);
        return noteResult(product, wrapped, Long.MAX_VALUE, site);
    }

    // Clocks count steps and chance is fixed, so that one input always shows the same.

    public static long nanoTime() {
        return steps;
    }

    public static long currentTimeMillis() {
        return steps / NANOS_PER_MILLI;
    }

    public static double random() {
        return chance.nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, chance);
    }
}
