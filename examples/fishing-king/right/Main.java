import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.nio.charset.StandardCharsets;

/** Fishing King on a grid. Whole round trips are dropped from a speed before stepping. */
public final class Main {
    private static final int[] DOWN = {0, -1, 1, 0, 0};
    private static final int[] RIGHT = {0, 0, 0, 1, -1};
    private static final int[] OPPOSITE = {0, 2, 1, 4, 3};
    private static final StreamTokenizer INPUT = new StreamTokenizer(
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)));

    private static int rows;
    private static int columns;

    private Main() {
    }

    private static final class Shark {
        private int speed;
        private int direction;
        private int size;
    }

    public static void main(String[] args) throws IOException {
        rows = next();
        columns = next();
        Shark[][] board = new Shark[rows][columns];
        for (int left = next(); left > 0; left--) {
            Shark shark = new Shark();
            board[next() - 1][next() - 1] = shark;
            shark.speed = next();
            shark.direction = next();
            shark.size = next();
        }

        int caught = 0;
        for (int angler = 0; angler < columns; angler++) {
            for (Shark[] row : board) {
                if (row[angler] != null) {
                    caught += row[angler].size;
                    row[angler] = null;
                    break;
                }
            }
            Shark[][] after = new Shark[rows][columns];
            for (int r = 0; r < rows; r++) {
                for (int c = 0; c < columns; c++) {
                    if (board[r][c] != null) {
                        swim(board[r][c], r, c, after);
                    }
                }
            }
            board = after;
        }
        System.out.println(caught);
    }

    private static void swim(Shark shark, int row, int column, Shark[][] after) {
        int r = row;
        int c = column;
        int length = shark.direction <= 2 ? rows : columns;
        for (int left = shark.speed % (2 * (length - 1)); left > 0; left--) {
            if (!inside(r + DOWN[shark.direction], c + RIGHT[shark.direction])) {
                shark.direction = OPPOSITE[shark.direction];
            }
            r += DOWN[shark.direction];
            c += RIGHT[shark.direction];
        }
        if (after[r][c] == null || after[r][c].size < shark.size) {
            after[r][c] = shark;
        }
    }

    private static boolean inside(int r, int c) {
        return r >= 0 && r < rows && c >= 0 && c < columns;
    }

    private static int next() throws IOException {
        INPUT.nextToken();
        return (int) INPUT.nval;
    }
}
