import java.util.*;
import java.util.function.IntBinaryOperator;

public class Enums {
    enum Op implements IntBinaryOperator {
        ADD { public int applyAsInt(int a, int b) { return a + b; } },
        MUL { public int applyAsInt(int a, int b) { return a * b; } },
    }
    enum Day { MON, TUE, WED, THU, FRI }

    public static void main(String[] args) {
        EnumMap<Op, Integer> results = new EnumMap<>(Op.class);
        for (Op op : EnumSet.allOf(Op.class)) results.put(op, op.applyAsInt(6, 7));
        System.out.println(results + " " + EnumSet.complementOf(EnumSet.range(Day.TUE, Day.THU)) + Day.valueOf("WED").ordinal() + Op.ADD.getDeclaringClass());
        try {
            Day.valueOf("SUN");
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }
}
