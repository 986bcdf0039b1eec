import java.util.*;

public class Sorting {
    record Person(String name, int age) {}

    public static void main(String[] args) {
        Random random = new Random(42);
        int[] ints = random.ints(2000, 0, 10_000).toArray();
        double[] doubles = random.doubles(100).toArray();
        Arrays.sort(ints);
        Arrays.sort(doubles);
        System.out.println(Arrays.hashCode(ints) + " " + Arrays.binarySearch(ints, ints[77]) + " " + doubles[50]);
        int[] copy = Arrays.copyOf(ints, ints.length);
        copy[1234]++;
        System.out.println(Arrays.equals(ints, copy) + " " + Arrays.mismatch(ints, copy) + " " + Arrays.compare(ints, copy) + Arrays.deepToString(new int[2][2]));
        List<Person> people = new ArrayList<>();
        for (int i = 0; i < 100; i++) people.add(new Person("p" + i, random.nextInt(5)));
        Collections.shuffle(people, random);
        people.sort(Comparator.comparingInt(Person::age).reversed().thenComparing(Person::name));
        System.out.println(people.subList(0, 3));
        BitSet bits = new BitSet();
        bits.set(3, 70);
        bits.flip(5, 68);
        System.out.println(bits + " " + new SplittableRandom(1).nextLong() + " " + (float) random.nextGaussian() + " " + (Math.random() < 1));
    }
}
