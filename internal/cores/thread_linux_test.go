package cores

import (
	"sync"
	"testing"
)

func TestHelpersTakeTheirCallersPriorityAndOthersKeepTheirs(t *testing.T) {
	const maxNiceness = 19
	var callers sync.WaitGroup
	for _, priority := range []Priority{Choosing, Embedding, 0} {
		callers.Go(func() {
			if priority > 0 {
				Lower(priority)
			}
			want := min(usualNiceness+int(priority), maxNiceness)
			var helpers sync.WaitGroup
			for range 50 {
				Go(&helpers, func() {
					if got := niceness(); got != want {
						t.Errorf("a helper has niceness %d, want %d", got, want)
					}
				})
				helpers.Wait()
			}
		})
	}
	callers.Wait()
}

func TestOnlyWorkOnManyItemsIsLowered(t *testing.T) {
	for items, lowered := range map[int]bool{manyItems - 1: false, manyItems: true} {
		func() {
			defer func() {
				if got := recover(); got != lowered {
					t.Errorf("%d items: the panic that reached the caller says %v", items, got)
				}
			}()
			RunOver(items, func() { panic(threadPriority() > 0) })
		}()
	}
}

func TestUrgentWorkIsNotLowered(t *testing.T) {
	RunOver(manyItems, func() {
		Urgently(func() {
			if got := threadPriority(); got != 0 {
				t.Errorf("it has priority %d", got)
			}
		})
	})
}
