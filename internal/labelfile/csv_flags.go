package labelfile

// bindFlags gives a question that has no column of its own the columns that say, each for one class, whether it applies.
// They are those named for its classes or, if it is asked by its name alone, all that hold only yes and no.
func (r *csvReader) bindFlags(d *draft) {
	h := r.header
	b := &binding{draft: d, source: -1, check: -1, annotator: -1, labelledAt: -1, vouchedFor: d.asked}
	for _, column := range h.free() {
		isClass := d.ClassByName(h.name(column)) != 0 || (d.asked && len(d.Classes) == 0)
		if isClass && !r.isWanted(column) && !r.isCoordinate(column) && r.holdsFlags(column) && r.inferUse(column).Use != UseNothing {
			b.columns = append(b.columns, column)
		}
	}
	if len(b.columns) < 2 {
		return
	}
	for _, column := range b.columns {
		h.use(column, Column{Use: string(d.Kind), Question: d.Name, Why: "whether this one applies"})
	}
	b.flags = true
	d.found = true
	r.bindings = append(r.bindings, b)
}

func (r *csvReader) holdsFlags(column int) bool {
	filled := false
	for _, row := range r.rows {
		if _, err := r.flag(row, column); err != nil && row.cell(column) != r.header.cell(column) {
			return false
		}
		filled = filled || row.cell(column) != ""
	}
	return filled
}

func (r *csvReader) readFlags(record record, b *binding, row *Row) error {
	var names []string
	for _, column := range b.columns {
		if applies, _ := r.flag(record, column); applies { // holdsFlags has checked it
			names = append(names, r.header.name(column))
		}
	}
	if b.Traits().OneClass && len(names) != 1 {
		if len(names) > 1 {
			r.leaveOut(row, "%s", severalAnswers(len(names), b.Name))
		}
		return nil
	}
	answer, err := b.classes(names)
	row.Answers = append(row.Answers, answer)
	return err
}
