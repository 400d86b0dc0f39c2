package labelfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"labeler/internal/question"
)

// pointColumns is a pair of columns that holds a landmark.
type pointColumns struct {
	name     string
	x, y     int
	numbered bool
	// visibility lists the keys that a column saying whether it is visible could have.
	visibility []string
}

// xSpellings match the name of a point's x column. Each has three groups: before the x, after it, and a unit.
var xSpellings = func() (spellings []*regexp.Regexp) {
	const unit = `((?i:[ _]?[(\[]?(?:px|pixels?|%|pct|percent|norm|rel)[)\]]?)?)$`
	for _, spelling := range []string{`(.+[ _.:-])[xX]()`, `()[xX]([ _.-]?\d+)`, `(.*[a-z\d])X()`, `(.*\d)x()`, `()[xX]()`, `()[xX]([ _.-].+?)`} {
		spellings = append(spellings, regexp.MustCompile("^"+spelling+unit))
	}
	return spellings
}()

// notAPoint matches what comes in an x and a y without being a place in the image.
var notAPoint = regexp.MustCompile(`^(res|resolution|dpi|size|dim|scale|offset|spacing|(pixel|voxel)_?size|stage(_?pos.*)?|utm|gps|min|max|b?box)$`)

// findPoints finds the pairs of columns that hold points, and gives them the keys NAME_x and NAME_y.
func (r *csvReader) findPoints() {
	h := r.header
	var numbered []*pointColumns
	for _, x := range h.free() {
		if p, ok := r.pointAt(x); ok {
			r.points = append(r.points, p)
		}
	}
	for i := range r.points {
		if p := &r.points[i]; p.numbered {
			numbered = append(numbered, p)
		}
	}
	if len(numbered) > 0 {
		for i, name := range r.nameUnnamedPoints(len(numbered)) {
			numbered[i].name = name
		}
	}
	// The points of a table are one question, so choosing one column chooses them all.
	chosen := slices.ContainsFunc(r.points, func(p pointColumns) bool { return r.chosen[p.x] != "" || r.chosen[p.y] != "" })
	for _, p := range r.points {
		if chosen {
			r.chosen[p.x] = question.Landmarks
			r.chosen[p.y] = question.Landmarks
		}
		h.keys[p.x] = columnKey(p.name + "_x")
		h.keys[p.y] = columnKey(p.name + "_y")
	}
}

func (r *csvReader) pointAt(x int) (pointColumns, bool) {
	h := r.header
	isOther := func(column int) bool { return r.chosen[column] != "" && !r.chosen[column].Traits().HasPoints }
	for _, spelling := range xSpellings {
		parts := spelling.FindStringSubmatch(question.CleanName(h.name(x)))
		if parts == nil {
			continue
		}
		before := parts[1]
		after := parts[2]
		unit := parts[3]
		y := h.find(before + "y" + after + unit)
		p := pointColumns{name: strings.Trim(before+after, " _.:-"), x: x, y: y}
		if y < 0 || r.lookup(h.keys[x]) != nil || isOther(x) || isOther(y) {
			continue
		}
		isKnown := r.find(func(d *draft) bool { return d.pointIndex(p.name) >= 0 }) != nil
		if notAPoint.MatchString(columnKey(p.name)) && !isKnown && !r.Exported && r.chosen[x] == "" && r.table.hints[h.keys[x]] == "" {
			h.use(x, nothing("not a place in the image"))
			h.use(y, nothing("not a place in the image"))
			break
		}
		if strings.Contains(before, "_") && after == "" && r.Exported {
			p.name = strings.TrimSuffix(before, "_")
		}
		p.numbered = before == "" && !isKnown && (p.name == "" || isNumber(p.name))
		for _, word := range []string{"v", "vis", "visible", "visibility"} {
			p.visibility = append(p.visibility, columnKey(before+word+after))
		}
		if strings.ContainsAny(unit, "%c") {
			r.units = cmp.Or(r.units, Percent)
		}
		return p, true
	}
	return pointColumns{}, false
}

// freePoints lists the pairs that no question has claimed.
func (r *csvReader) freePoints() []pointColumns {
	return slices.DeleteFunc(slices.Clone(r.points), func(p pointColumns) bool { return !r.header.isFree(p.x) || !r.header.isFree(p.y) })
}

func (r *csvReader) isCoordinate(column int) bool {
	return slices.ContainsFunc(r.points, func(p pointColumns) bool { return p.x == column || p.y == column })
}

func (r *csvReader) visibilityColumns(point string) []string {
	for _, p := range r.points {
		if strings.EqualFold(p.name, point) {
			return p.visibility
		}
	}
	return nil
}

// hides reports whether a row leaves out a point, or says that it is not visible.
func (b *binding) hides(record record, point int) bool {
	visible := strings.ToLower(record.cell(b.visible[point]))
	return (isMissing(record.cell(b.columns[2*point])) && isMissing(record.cell(b.columns[2*point+1]))) ||
		slices.Contains([]string{"0", "0.0", "false", "no"}, visible)
}
