public class Records {
    record Point(int x, long y) {}
    record All(boolean z, byte b, char c, short s, float f, double d, String text, Point point) {}
    record Empty() {}
    record Range(int low, int high) {
        Range {
            if (low > high) throw new IllegalArgumentException(low + " > " + high);
        }
    }

    public static void main(String[] args) {
        All a = new All(true, (byte) -1, 'é', (short) 3, Float.NaN, -0.0, null, new Point(1, -2));
        All b = new All(true, (byte) -1, 'é', (short) 3, Float.NaN, -0.0, null, new Point(1, -2));
        System.out.println(a + " " + a.hashCode() + " " + a.equals(b) + " " + a.equals(null) + " " + a.point().equals(new Point(1, 2)));
        System.out.println(new Empty() + " " + new Empty().hashCode());
        try {
            new Range(2, 1);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }
}
