package stats

import "math"

// Exactly is a band with no doubt.
func Exactly(value float64) Band { return Band{Value: value, Low: value, High: value} }

// Plus is the band of a sum of independent estimates. Each side's distances add as
// standard errors do, which keeps a lopsided band lopsided (Zou and Donner, 2008).
func (b Band) Plus(other Band) Band {
	value := b.Value + other.Value
	return Band{
		Value: value,
		Low:   value - math.Hypot(b.Value-b.Low, other.Value-other.Low),
		High:  value + math.Hypot(b.High-b.Value, other.High-other.Value),
	}
}

// Minus is the band of a difference of independent estimates.
func (b Band) Minus(other Band) Band {
	return b.Plus(Band{Value: -other.Value, Low: -other.High, High: -other.Low})
}

// Times scales a band by a factor ≥ 0.
func (b Band) Times(factor float64) Band {
	return Band{Value: factor * b.Value, Low: factor * b.Low, High: factor * b.High}
}

// Within keeps a band to what is possible.
func (b Band) Within(least, most float64) Band {
	clip := func(x float64) float64 { return min(max(x, least), most) }
	return Band{Value: clip(b.Value), Low: clip(b.Low), High: clip(b.High)}
}

// Width is the length of the interval.
func (b Band) Width() float64 { return b.High - b.Low }
