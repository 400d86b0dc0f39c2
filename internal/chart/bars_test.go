package chart

import (
	"encoding/xml"
	"math"
	"slices"
	"testing"
)

func TestBarsAreInProportionAndTheirNamesStayText(t *testing.T) {
	const name = `<b>"a" & b`
	for _, upright := range []bool{false, true} {
		svg, err := Bars{Upright: upright, Bars: []Bar{{name, 10, 8, 12}, {"none", math.NaN(), 0, 0}, {"below", -30, -40, -20}}}.SVG()
		if err != nil {
			t.Fatal(err)
		}
		var parsed struct {
			Texts []string `xml:"text"`
			Boxes []struct {
				Width  float64 `xml:"width,attr"`
				Height float64 `xml:"height,attr"`
			} `xml:"g>rect"`
		}
		if err := xml.Unmarshal([]byte(svg), &parsed); err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(parsed.Texts, name) || len(parsed.Boxes) != 2 {
			t.Fatalf("got %+v", parsed)
		}
		first, second := parsed.Boxes[0], parsed.Boxes[1]
		if ratio := second.Width * second.Height / (first.Width * first.Height); math.Abs(ratio-3) > 0.02 {
			t.Errorf("upright %v: the bars are %+v", upright, parsed.Boxes)
		}
	}
}
