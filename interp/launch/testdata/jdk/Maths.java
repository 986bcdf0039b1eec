public class Maths {
    public static void main(String[] args) {
        System.out.println(Math.sin(Math.PI) + " " + Math.cos(1) + " " + Math.tan(0.5) + " " + Math.atan2(1, -1) + " " + Math.asin(1) + " " + Math.tanh(1));
        System.out.println(Math.pow(1.05, 10) + " " + Math.exp(2) + " " + Math.log(10) + " " + Math.log10(1000) + " " + Math.cbrt(27) + " " + Math.hypot(3, 4));
        System.out.println(Math.floor(-1.5) + " " + Math.ceil(-0.5) + " " + Math.rint(2.5) + " " + Math.round(-2.5) + " " + Math.signum(-3f) + " " + Math.ulp(1.0));
        System.out.println(Math.floorMod(-7, 3) + " " + Math.floorDiv(-7, 3) + " " + Math.min(0.0, -0.0) + " " + Math.max(1f, Float.NaN) + " " + Math.fma(2.0, 3, 4));
        System.out.println(Math.IEEEremainder(7, 4) + " " + Math.log1p(1e-9) + " " + Math.expm1(1e-9) + " " + Math.toDegrees(1));
        try {
            Math.multiplyExact(1 << 20, 1 << 20);
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage());
        }
    }
}
