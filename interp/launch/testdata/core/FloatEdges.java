public class FloatEdges {
    public static void main(String[] args) {
        double[] values = {0.0, -0.0, 1, 0.1 + 0.2, 1e7, 9999999, 1e-3, 9.99e-4, 12345678.5, 1e300, -2.5, 100,
            Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.NEGATIVE_INFINITY};
        for (double d : values) {
            float f = (float) d;
            System.out.println(d + " " + f + " " + (int) d + " " + (long) d + " " + (byte) f + " " + d % 0.75 + " " + (d < 1) + " " + (d >= 1));
        }
        System.out.println(Float.MIN_VALUE + " " + Float.MAX_VALUE + " " + 1f / 3 + " " + Math.sqrt(2) + " " + Math.abs(-0.0f));
        System.out.println(Float.floatToIntBits(0f / values.length / 0) + " " + Double.doubleToRawLongBits(-2.5) + " " + Float.intBitsToFloat(0x40490fdb));
    }
}
