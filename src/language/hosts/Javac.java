package counterex;

import javax.tools.ToolProvider;

/** The compiler as a program for the host, where it stays loaded from one build to the next. */
public final class Javac {
    private Javac() {
    }

    /**
     * Compiles, and ends the case with the compiler's exit code.
     *
     * @param args those of {@code javac}
     */
    public static void main(String[] args) {
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, null, args);
        System.err.flush();
        Host.exit(status);
    }
}
