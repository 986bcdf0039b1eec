import java.util.*;

public class Patterns {
    sealed interface Shape {}
    record Circle(double radius) implements Shape {}
    record Box(Shape content, int count) implements Shape {}
    enum Dot implements Shape { SMALL, LARGE }

    static String describe(Shape shape) {
        return switch (shape) {
            case null -> "nothing";
            case Dot.SMALL -> "speck";
            case Dot d -> "dot " + d;
            case Circle c when c.radius() > 1 -> "wide";
            case Circle(double r) -> "circle " + r;
            case Box(Box(var inner, int m), int n) -> m * n + " of " + describe(inner);
            case Box(Shape inner, int n) -> n + " of " + describe(inner);
        };
    }

    public static void main(String[] args) {
        for (Shape s : Arrays.asList(null, Dot.SMALL, Dot.LARGE, new Circle(2), new Box(new Box(new Circle(1), 2), 3))) System.out.println(describe(s));
        for (Dot d : Dot.values()) System.out.println(switch (d) { case SMALL -> 1; case Dot other when args.length > 0 -> 2; case Dot other -> 3; });
        for (Integer n : List.of(1, 50, 5)) System.out.println(switch (n) { case 1 -> "one"; case Integer i when i > 9 -> "many"; default -> "few"; });
        for (Character c : List.of('a', 'b')) System.out.println(switch (c) { case 'a' -> "first"; case Character other -> "later"; });
        for (String s : List.of("a", "bc")) System.out.println(switch (s) { case "a" -> 0; case String other -> other.length(); });
        System.out.println(new LinkedHashSet<>(List.of(1, 2, 3)).reversed().getFirst());
    }
}
