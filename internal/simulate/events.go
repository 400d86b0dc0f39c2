package simulate

// fewestEvents is the least number that leaves a fair test set when whole events are set aside. One film is one event.
const fewestEvents = 10

// testThird sets aside items, in the order given, until they are testShare of all. An event goes as a whole,
// since a model that has seen one of its frames has all but seen the others.
func testThird(items []Item, order []int) (test []bool) {
	events := map[int][]int{}
	alone := 0
	for row, item := range items {
		if item.Event == 0 {
			alone++
		} else {
			events[item.Event] = append(events[item.Event], row)
		}
	}
	if alone+len(events) < fewestEvents {
		clear(events)
	}
	test = make([]bool, len(items))
	count := 0
	for _, row := range order {
		together := events[items[row].Event]
		if len(together) == 0 {
			together = []int{row}
		}
		// An event has its turn with one of its frames, so that a long one is no likelier than a short one.
		if together[0] != row || float64(count) >= testShare*float64(len(items)) {
			continue
		}
		for _, row := range together {
			test[row] = true
		}
		count += len(together)
	}
	return test
}
