package chart

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestTicksAreRoundAndCoverTheValues(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      string
	}{
		{0, 300, "0 100 200 300"},
		{0, 0.43, "0.0 0.1 0.2 0.3 0.4 0.5"},
		{-3, 12, "-5 0 5 10 15"},
		{0, 0, "0.0 0.2 0.4 0.6 0.8 1.0"},
	} {
		var labels []string
		for _, tick := range newAxis(wantedTicks, c.low, c.high, 0, 100).ticks() {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("from %v to %v: %q, want %q", c.low, c.high, got, c.want)
		}
	}
}

func TestNamesStayTextAndGapsAreLeftOut(t *testing.T) {
	const name = `<script>"a" & b`
	svg, err := Lines{Curves: []Curve{{Name: name, X: []float64{0, 5, 10}, Y: []float64{0, math.NaN(), 1}}}}.SVG()
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Texts []string `xml:"text"`
		Line  struct {
			Points string `xml:"points,attr"`
		} `xml:"g>polyline"`
	}
	if err := xml.Unmarshal([]byte(svg), &parsed); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(parsed.Texts, name) {
		t.Errorf("the texts are %q", parsed.Texts)
	}
	if want := "64,332 550,12 "; parsed.Line.Points != want {
		t.Errorf("the points are %q, want %q", parsed.Line.Points, want)
	}
}
