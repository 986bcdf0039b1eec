import java.util.*;

public class Formatting {
    public static void main(String[] args) {
        System.out.printf("%5d|%-5d|%05d|%,d|%+d|%x|%o%n", 42, 42, 42, 1234567890L, 7, -1, 8);
        System.out.printf("%.2f|%10.3f|%e|%g|%,.1f|%a%n", Math.PI, Math.E, 12345.678, 0.00001234, 1e6, 1.0);
        System.out.printf("%s|%10s|%-10S|%c|%b|%2$s%n", List.of(1), "right", "left", 'x', null);
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234.5));
        try {
            System.out.printf("%d", "text");
        } catch (IllegalFormatException e) {
            System.out.println(e.getMessage());
        }
    }
}
