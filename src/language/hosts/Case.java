package counterex;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One run of the solution, with standard streams of its own that it is free to close. */
public final class Case {
    /** Stands in for {@code FileDescriptor.in} in the solution's classes. */
    public static FileDescriptor in;
    /** Stands in for {@code FileDescriptor.out}. */
    public static FileDescriptor out;
    /** Stands in for {@code FileDescriptor.err}. */
    public static FileDescriptor err;

    private static final int STREAM_BUFFER = 128;
    private static final int MOST_THREADS = 64;

    private final FileInputStream input = new FileInputStream("/proc/self/fd/0");
    private final FileOutputStream output = new FileOutputStream("/proc/self/fd/1");
    private final FileOutputStream errors = new FileOutputStream("/proc/self/fd/2");
    private volatile boolean ended;
    private boolean reported;
    private int exitCode;

    /** Unwinds the thread that called {@code System.exit}. */
    static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    Case() throws IOException {
        in = input.getFD();
        out = output.getFD();
        err = errors.getFD();
        // Buffered and flushed like the JVM's own, which nothing flushes at exit either.
        System.setIn(new BufferedInputStream(input));
        System.setOut(new PrintStream(new BufferedOutputStream(output, STREAM_BUFFER), true));
        System.setErr(new PrintStream(new BufferedOutputStream(errors, STREAM_BUFFER), true));
    }

    /** Returns whether the JVM is fit for another case. */
    boolean run(Classes classes, String[] args) {
        Throwable thrown = null;
        Thread.currentThread().setUncaughtExceptionHandler(null);
        try {
            Method main = classes.prepareMain();
            main.invoke(null, (Object) args);
        } catch (InvocationTargetException wrapper) {
            thrown = wrapper.getCause();
        } catch (ReflectiveOperationException unusualMain) {
            Host.giveUp();
        } catch (Error fromStaticInitializer) {
            thrown = fromStaticInitializer;
        }
        if (thrown != null && !ended) {
            handOver(thrown);
        }
        if (thrown instanceof LinkageError) {
            classes.discard();
        }
        boolean threadsAreGone = joinThreads();
        end(thrown == null ? 0 : 1);
        // Running out of heap or stack can leave the library's own classes half set up.
        return threadsAreGone && !(thrown instanceof VirtualMachineError);
    }

    /** As the JVM does, to the solution's own handler if it has set one. */
    private static void handOver(Throwable uncaught) {
        Thread self = Thread.currentThread();
        try {
            self.getUncaughtExceptionHandler().uncaughtException(self, uncaught);
        } catch (RuntimeException | Error ignored) {
            // The JVM ignores what a handler throws, and ours ends like this if it exits.
        }
    }

    /** Waits as the JVM does for all threads but daemons, and tells whether none is left. */
    private static boolean joinThreads() {
        Thread self = Thread.currentThread();
        while (Thread.activeCount() > 1) {
            Thread[] threads = new Thread[MOST_THREADS];
            Thread.enumerate(threads);
            Thread running = null;
            for (Thread thread : threads) {
                if (thread != null && thread != self && !thread.isDaemon()) {
                    running = thread;
                }
            }
            if (running == null) {
                return Thread.activeCount() == 1;
            }
            try {
                running.join();
            } catch (InterruptedException ignored) {
                // The JVM would go on waiting too.
            }
        }
        Thread.interrupted();
        return true;
    }

    /** Nothing that the solution prints after this, in a finally block say, gets out. */
    synchronized void end(int code) {
        if (ended) {
            return;
        }
        exitCode = code;
        Thread.setDefaultUncaughtExceptionHandler(null);
        try {
            output.close();
            errors.close();
            input.close();
        } catch (IOException failed) {
            Host.giveUp();
        }
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    synchronized int exitCode() {
        return exitCode;
    }

    /** True for the first caller only. */
    synchronized boolean claimReport() {
        boolean first = !reported;
        reported = true;
        return first;
    }
}
