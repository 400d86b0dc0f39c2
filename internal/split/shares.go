package split

import (
	"strconv"
	"strings"

	"labeler/internal/question"
)

// Part is one side of a split.
type Part int8

// The parts, in the order of their shares.
const (
	Train Part = iota
	Validation
	Test
)

func (p Part) String() string { return [...]string{"train", "validation", "test"}[p] }

// Shares are those of the parts, and add up to 1.
type Shares [3]float64

// ParseShares reads "80/10/10", "0.8,0.1,0.1" or, for no test part, "80/20".
func ParseShares(text string) (shares Shares, _ error) {
	invalid := question.Invalidf("split", "give the shares of train, validation and test, such as 80/10/10; they must add up to 100")
	numbers := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/,:% ", r) })
	if len(numbers) < 2 || len(numbers) > len(shares) {
		return shares, invalid
	}
	var sum float64
	for i, number := range numbers {
		share, err := strconv.ParseFloat(number, 64)
		if err != nil || share < 0 {
			return shares, invalid
		}
		shares[i] = share
		sum += share
	}
	// Thirds come to 99.
	whole := sum >= 99 && sum <= 101 || sum >= 0.99 && sum <= 1.01
	if !whole || shares[Train] == 0 {
		return shares, invalid
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares, nil
}

// middle returns the middle of the stretch of draws that a part takes.
func (s Shares) middle(p Part) float64 {
	middle := s[p] / 2
	for _, before := range s[:p] {
		middle += before
	}
	return middle
}

// of returns the part that takes a draw from [0, 1).
func (s Shares) of(draw float64) Part {
	switch {
	case draw < s[Train]:
		return Train
	case draw < s[Train]+s[Validation] || s[Test] == 0:
		return Validation
	}
	return Test
}
