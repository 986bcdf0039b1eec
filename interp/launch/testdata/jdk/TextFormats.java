import java.text.*;
import java.util.*;

public class TextFormats {
    public static void main(String[] args) throws Exception {
        System.out.println(new DecimalFormat("#,##0.00").format(1234567.891) + " " + NumberFormat.getPercentInstance(Locale.US).format(0.256));
        System.out.println(NumberFormat.getCurrencyInstance(Locale.US).format(19.99) + " " + NumberFormat.getInstance(Locale.US).parse("1,234.5"));
        System.out.println(MessageFormat.format("{0} has {1} items", "cart", 1200));
    }
}
