package ppo

import "math/bits"

// setID identifies a set of one thread's nodes in a setArena. Zero is the empty set.
type setID uint32

// setArena stores immutable bitsets. Most unions return one of their operands and allocate nothing.
type setArena struct {
	spans []span
	// chunks are not copied when the arena grows. A set lies within one of them.
	chunks [][]uint64
	// unions caches recent results, since a run of unshared accesses repeats the same unions.
	unions [unionCacheSize]cachedUnion
}

type span struct {
	chunk         uint32
	start, length uint16
}

type cachedUnion struct{ a, b, result setID }

const (
	unionCacheBits = 6
	unionCacheSize = 1 << unionCacheBits
	// Chunks double in size between these numbers of words.
	minChunkLength, maxChunkLength = 1 << 6, 1 << 15
)

func (s *setArena) getWords(id setID) []uint64 {
	if id == 0 {
		return nil
	}
	span := s.spans[id-1]
	return s.chunks[span.chunk][span.start:][:span.length:span.length]
}

// hasNodeFrom reports whether the set id has a node from firstNode on. Its last word is never zero.
func (s *setArena) hasNodeFrom(id setID, firstNode int32) bool {
	words := s.getWords(id)
	return len(words) > 0 && int32(len(words)<<6-bits.LeadingZeros64(words[len(words)-1])) > firstNode
}

// newSet returns a set of length words, which are zero.
func (s *setArena) newSet(length int) (id setID, words []uint64) {
	last := len(s.chunks) - 1
	if last < 0 || len(s.chunks[last])+length > cap(s.chunks[last]) {
		last++
		s.chunks = append(s.chunks, make([]uint64, 0, min(minChunkLength<<min(last, 16), maxChunkLength)))
	}
	start := len(s.chunks[last])
	s.chunks[last] = s.chunks[last][:start+length]
	s.spans = append(s.spans, span{uint32(last), uint16(start), uint16(length)})
	return setID(len(s.spans)), s.chunks[last][start:]
}

func (s *setArena) newSingleton(node int32) setID {
	id, words := s.newSet(int(node>>6) + 1)
	words[node>>6] = 1 << (node & 63)
	return id
}

func (s *setArena) computeUnion(a, b setID) setID {
	switch {
	case a == 0 || a == b:
		return b
	case b == 0:
		return a
	}
	return s.mergeCached(a, b)
}

func (s *setArena) computeIntersection(a, b setID) setID {
	if s.computeUnion(a, b) == b {
		return a
	}
	first, second := s.getWords(a), s.getWords(b)
	length := min(len(first), len(second))
	for length > 0 && first[length-1]&second[length-1] == 0 {
		length--
	}
	if length == 0 {
		return 0
	}
	id, words := s.newSet(length)
	for i := range words {
		words[i] = first[i] & second[i]
	}
	return id
}

func (s *setArena) mergeCached(a, b setID) setID {
	cached := &s.unions[(uint32(a)*0x9E37_79B1+uint32(b)*0x85EB_CA6B)>>(32-unionCacheBits)]
	if cached.a != a || cached.b != b {
		*cached = cachedUnion{a, b, s.mergeSets(a, b)}
	}
	return cached.result
}

func (s *setArena) mergeSets(a, b setID) setID {
	long, short := s.getWords(a), s.getWords(b)
	if len(long) < len(short) {
		a, b, long, short = b, a, short, long
	}
	var onlyLong, onlyShort uint64
	for i, word := range short {
		onlyLong |= long[i] &^ word
		onlyShort |= word &^ long[i]
	}
	switch {
	case onlyShort == 0:
		return a
	case onlyLong == 0 && len(long) == len(short):
		return b
	}
	id, words := s.newSet(len(long))
	copy(words, long)
	for i, word := range short {
		words[i] |= word
	}
	return id
}
