import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fireball, wrong on purpose: speeds are reduced modulo N before they are averaged. */
public final class Main {
    private static final int[] DOWN = {-1, -1, 0, 1, 1, 1, 0, -1};
    private static final int[] RIGHT = {0, 1, 1, 1, 0, -1, -1, -1};
    private static final StreamTokenizer INPUT = new StreamTokenizer(
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)));

    private Main() {
    }

    private static final class Ball {
        private int row;
        private int column;
        private final int mass;
        private final int speed;
        private final int direction;

        Ball(int row, int column, int mass, int speed, int direction) {
            this.row = row;
            this.column = column;
            this.mass = mass;
            this.speed = speed;
            this.direction = direction;
        }
    }

    public static void main(String[] args) throws IOException {
        final int side = next();
        final int count = next();
        final int rounds = next();
        List<Ball> balls = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            balls.add(new Ball(next() - 1, next() - 1, next(), next() % side, next()));
        }

        for (int round = 0; round < rounds; round++) {
            Map<Integer, List<Ball>> cells = new HashMap<>();
            for (Ball ball : balls) {
                ball.row = Math.floorMod(ball.row + DOWN[ball.direction] * ball.speed, side);
                ball.column = Math.floorMod(ball.column + RIGHT[ball.direction] * ball.speed, side);
                int cell = ball.row * side + ball.column;
                if (!cells.containsKey(cell)) {
                    cells.put(cell, new ArrayList<>());
                }
                cells.get(cell).add(ball);
            }
            balls.clear();
            for (List<Ball> met : cells.values()) {
                balls.addAll(met.size() == 1 ? met : split(met));
            }
        }

        int total = 0;
        for (Ball ball : balls) {
            total += ball.mass;
        }
        System.out.println(total);
    }

    private static List<Ball> split(List<Ball> met) {
        int mass = 0;
        int speed = 0;
        int odd = 0;
        for (Ball ball : met) {
            mass += ball.mass;
            speed += ball.speed;
            odd += ball.direction % 2;
        }
        List<Ball> parts = new ArrayList<>();
        Ball any = met.get(0);
        int first = odd == 0 || odd == met.size() ? 0 : 1;
        for (int direction = first; direction < DOWN.length && mass / 5 > 0; direction += 2) {
            parts.add(new Ball(any.row, any.column, mass / 5, speed / met.size(), direction));
        }
        return parts;
    }

    private static int next() throws IOException {
        INPUT.nextToken();
        return (int) INPUT.nval;
    }
}
