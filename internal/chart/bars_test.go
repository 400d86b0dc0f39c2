package chart

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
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

func TestANarrowChartKeepsItsTextInsideAndRoomForItsBars(t *testing.T) {
	const width = 280
	d := Bars{Width: width, Bars: []Bar{{strings.Repeat("long ", 20), 1e6, 9e5, 1e6}}}.lying()
	for _, text := range d.Texts {
		length := letterWidth * float64(utf8.RuneCountInString(text.Text))
		if text.Anchor == "start" && text.X+length > width+4 || text.Anchor == "end" && text.X < length {
			t.Errorf("%+v sticks out", text)
		}
	}
	if d.Width != width || d.Boxes[0].Width < width/2 {
		t.Errorf("the chart is %v wide, and its bar %v", d.Width, d.Boxes[0].Width)
	}
}
