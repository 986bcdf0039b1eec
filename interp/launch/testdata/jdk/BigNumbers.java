import java.math.*;

public class BigNumbers {
    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 60; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        System.out.println(factorial + " " + factorial.bitLength() + " " + factorial.sqrt().toString(36));
        BigInteger prime = BigInteger.TWO.pow(89).subtract(BigInteger.ONE);
        System.out.println(prime.isProbablePrime(10) + " " + BigInteger.TEN.modPow(factorial, prime) + " " + BigInteger.TEN.modInverse(prime));
        BigDecimal price = new BigDecimal("19.99").multiply(BigDecimal.valueOf(3)).divide(new BigDecimal(7), 4, RoundingMode.HALF_EVEN);
        System.out.println(price + " " + price.setScale(2, RoundingMode.UP) + " " + new BigDecimal(0.1) + " " + BigDecimal.TEN.sqrt(MathContext.DECIMAL64));
        System.out.println(new BigDecimal("1E+3").toPlainString() + " " + new BigDecimal("2.500").stripTrailingZeros() + " " + price.doubleValue());
    }
}
