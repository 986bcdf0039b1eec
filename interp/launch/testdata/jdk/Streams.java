import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class Streams {
    record Sale(String city, String item, double price) {}

    public static void main(String[] args) {
        List<Sale> sales = List.of(new Sale("Oslo", "tea", 3.5), new Sale("Rome", "tea", 2), new Sale("Oslo", "jam", 4.25));
        Map<String, Double> totals = sales.stream().collect(Collectors.groupingBy(Sale::city, TreeMap::new, Collectors.summingDouble(Sale::price)));
        System.out.println(totals);
        System.out.println(sales.stream().collect(Collectors.partitioningBy(s -> s.price() > 3, Collectors.mapping(Sale::item, Collectors.joining("+")))));
        System.out.println(sales.stream().map(Sale::item).distinct().sorted().flatMap(s -> s.chars().mapToObj(c -> (char) c)).toList());
        System.out.println(IntStream.rangeClosed(1, 100).filter(n -> n % 7 == 0).summaryStatistics());
        System.out.println(Stream.iterate(new long[] {0, 1}, f -> new long[] {f[1], f[0] + f[1]}).skip(80).findFirst().map(f -> f[0]).orElseThrow());
        System.out.println(LongStream.range(0, 10_000).parallel().map(n -> n * n).sum());
        Function<Integer, Integer> square = n -> n * n;
        System.out.println(Optional.<Integer>empty().or(() -> Optional.of(3)).map(square.andThen(square)).filter(Predicate.not(n -> n < 0)));
    }
}
