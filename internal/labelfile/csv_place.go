package labelfile

import (
	"math"
	"slices"
	"strings"
)

// boxColumns are those of an export.
var boxColumns = []string{columnBoxLeft, columnBoxTop, columnBoxWidth, columnBoxHeight}

// boxLayouts are the ways in which tables give a box.
var boxLayouts = []struct {
	columns string
	box     func(a, b, c, d float64) *box
}{
	{strings.Join(boxColumns, " "), newBox},
	{"xmin ymin xmax ymax", boxOfCorners},
	{"x_min y_min x_max y_max", boxOfCorners},
	{"left top right bottom", boxOfCorners},
	{"bbox_x1 bbox_y1 bbox_x2 bbox_y2", boxOfCorners},
	{"bbox_x bbox_y bbox_width bbox_height", newBox},
	{"bbox_x bbox_y bbox_w bbox_h", newBox},
	{"left top width height", newBox},
	{"x y width height", newBox},
	{"x y w h", newBox},
	{"x_center y_center width height", boxAround},
	{cornersOrPoints, boxOfCorners},
}

// cornersOrPoints are a box, unless the table has more such pairs or landmarks are wanted.
const cornersOrPoints = "x1 y1 x2 y2"

var sizeColumns = [][2]string{{"image_width", "image_height"}, {"img_width", "img_height"}, {"original_width", "original_height"}, {"width", "height"}}

// placeColumns say which part of its file a row is about, and how large the image was.
type placeColumns struct {
	frame   int
	box     []int
	makeBox func(a, b, c, d float64) *box
	size    []int
}

func (r *csvReader) findPlace() placeColumns {
	h := r.header
	place := placeColumns{frame: -1}
	if column := h.find(columnFrame, "frame_idx", "frame_index", "frame_number"); column >= 0 && !r.isWanted(column) && r.holdsWholeNumbers(column, 0) {
		place.frame = column
		h.use(column, detail("the frame of a video, from 0"))
	}
	wantsPoints := h.has("x3") || r.find(func(d *draft) bool { return d.Traits().HasPoints }) != nil
	for _, l := range boxLayouts {
		columns := r.unwanted(strings.Fields(l.columns)...)
		if columns == nil || (l.columns == cornersOrPoints && wantsPoints) {
			continue
		}
		if l.columns == cornersOrPoints {
			r.notef("x1, y1, x2 and y2 are read as the corners of a box. If they are two points, say --landmarks NAME.")
		}
		place.box = columns
		place.makeBox = l.box
		for _, column := range columns {
			h.use(column, detail("the object's box"))
		}
		break
	}
	const smallestImage = 28
	for _, names := range sizeColumns {
		columns := r.unwanted(names[:]...)
		if columns != nil && !r.Exported && r.holdsWholeNumbers(columns[0], smallestImage) && r.holdsWholeNumbers(columns[1], smallestImage) {
			place.size = columns
			h.use(columns[0], detail("the image's size"))
			h.use(columns[1], detail("the image's size"))
			break
		}
	}
	return place
}

// unwanted returns the columns of these names, if all are there and no question wants one.
func (r *csvReader) unwanted(names ...string) (columns []int) {
	for _, name := range names {
		column := r.header.find(name)
		if column < 0 || r.isWanted(column) || (r.Exported && column < r.unnameable) {
			return nil
		}
		columns = append(columns, column)
	}
	return columns
}

func (r *csvReader) holdsWholeNumbers(column int, least float64) bool {
	return !slices.ContainsFunc(r.rows, func(row record) bool {
		cell := row.cell(column)
		value := parseFinite(cell)
		return !isMissing(cell) && cell != r.header.cell(column) && !(value >= least && value <= math.MaxInt32 && value == math.Trunc(value))
	})
}

func (r *csvReader) readPlace(record record, row *Row) error {
	if frame := parseFinite(record.cell(r.place.frame)); frame >= 0 {
		row.frame = new(int(frame))
	}
	if size := r.place.size; size != nil {
		row.size = newSize(number(parseFinite(record.cell(size[0]))), number(parseFinite(record.cell(size[1]))))
	}
	if r.place.box == nil || isMissing(record.cell(r.place.box[0])) {
		return nil
	}
	var values [4]float64
	for i, column := range r.place.box {
		if values[i] = parseFinite(strings.Replace(record.cell(column), ",", ".", 1)); math.IsNaN(values[i]) {
			return r.cellError(record, column, errNotNumber)
		}
	}
	row.box = r.place.makeBox(values[0], values[1], values[2], values[3])
	return nil
}
