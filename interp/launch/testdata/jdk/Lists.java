import java.util.*;

public class Lists {
    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>(List.of(5, 3, 9, 1, 7));
        list.sort(Comparator.reverseOrder());
        list.subList(1, 2).clear();
        list.removeIf(n -> n == 1);
        Collections.rotate(list, 1);
        System.out.println(list + " " + Collections.max(list) + " " + Arrays.toString(list.toArray(Integer[]::new)));
        Deque<String> deque = new ArrayDeque<>(new LinkedList<>(Arrays.asList("a", "b")));
        deque.push("z");
        PriorityQueue<String> queue = new PriorityQueue<>(deque);
        System.out.println(deque + queue.poll() + queue.peek() + new Stack<>().empty());
        try {
            for (Integer n : list) list.add(n);
        } catch (ConcurrentModificationException e) {
            System.out.println(e);
        }
        try {
            List.of(1).add(2);
        } catch (UnsupportedOperationException e) {
            System.out.println(e);
        }
        try {
            list.get(10);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }
}
