package labelfile

import "slices"

// layout is a tool's way of laying out a table.
type layout struct {
	// columns are enough to know it by, as columnKey spells them.
	columns []string
	// plain returns the table with a row an image or an object, and a column a question.
	plain func(b *builder, t *table, h *header, rows []record) (*table, error)
}

var layouts = []layout{
	{[]string{"file", "relativepath"}, plainTimelapse},
	{[]string{"file", "relative_path"}, plainTimelapse},
	{[]string{"filename", "region_shape_attributes"}, plainVIA},
	{[]string{"annotation_id", "annotator"}, plainLabelStudio},
	{[]string{"deployment_id", "identified_by", "common_name"}, plainWildlifeInsights},
	{[]string{"observationid", "observationtype"}, refuseLoneObservations},
	{[]string{"x", "y"}, plainRowAPoint},
}

func readTable(b *builder, t *table) error {
	if isDeepLabCut(t) {
		return readDeepLabCut(b, t)
	}
	for _, l := range layouts {
		at := slices.IndexFunc(t.top(), func(r record) bool { return newHeader(r).has(l.columns...) })
		if at < 0 || b.options.AsFields {
			continue
		}
		plain, err := l.plain(b, t, newHeader(t.records[at]), t.records[at+1:])
		if err != nil {
			return err
		}
		return readCSV(b, plain)
	}
	return readCSV(b, t)
}
