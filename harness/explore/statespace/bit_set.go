package statespace

import (
	"iter"
	"math/bits"
)

// bitSet is a set of window positions, or of locations modulo bitSetSize. A set of locations
// is only used where a false positive costs time.
type bitSet [bitSetSize / 64]uint64

const bitSetSize = 256

func (s *bitSet) addElement(i int)      { s[i>>6%len(s)] |= 1 << (i & 63) }
func (s *bitSet) hasElement(i int) bool { return s[i>>6%len(s)]>>(i&63)&1 != 0 }

// addSet reports whether s has changed.
func (s *bitSet) addSet(other *bitSet) bool {
	a, b, c, d := other[0]&^s[0], other[1]&^s[1], other[2]&^s[2], other[3]&^s[3]
	s[0], s[1], s[2], s[3] = s[0]|a, s[1]|b, s[2]|c, s[3]|d
	return a|b|c|d != 0
}

func (s *bitSet) intersectsSet(other *bitSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

func (s *bitSet) addIntersection(a, b *bitSet) {
	s[0], s[1], s[2], s[3] = s[0]|a[0]&b[0], s[1]|a[1]&b[1], s[2]|a[2]&b[2], s[3]|a[3]&b[3]
}

func (s *bitSet) computeDifference(other *bitSet) bitSet {
	return bitSet{s[0] &^ other[0], s[1] &^ other[1], s[2] &^ other[2], s[3] &^ other[3]}
}

// foldToWord returns the elements modulo 64.
func (s *bitSet) foldToWord() uint64 { return s[0] | s[1] | s[2] | s[3] }

func (s *bitSet) containsSet(other *bitSet) bool {
	return other[0]&^s[0]|other[1]&^s[1]|other[2]&^s[2]|other[3]&^s[3] == 0
}

// iterateElements yields the elements in increasing order.
func (s *bitSet) iterateElements() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// accessSet has the locations that some accesses read and write.
type accessSet struct{ reads, writes bitSet }

// addAccesses reports whether a has changed.
func (a *accessSet) addAccesses(other *accessSet) bool {
	hasNewReads := a.reads.addSet(&other.reads)
	return a.writes.addSet(&other.writes) || hasNewReads
}

func (a *accessSet) conflictsWithSet(other *accessSet) bool {
	return a.writes.intersectsSet(&other.reads) || a.writes.intersectsSet(&other.writes) || a.reads.intersectsSet(&other.writes)
}

func (a *accessSet) conflictsWithAccess(loc int32, isWrite bool) bool {
	return a.writes.hasElement(int(loc)) || isWrite && a.reads.hasElement(int(loc))
}
