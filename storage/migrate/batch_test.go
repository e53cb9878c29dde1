package migrate

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"billet/storage"
)

func TestBatchesHaveEveryKeyAndFewChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var keys []storage.RowKey
		for _, run := range rapid.SliceOfN(rapid.IntRange(0, 300), 0, 6).Draw(t, "runs") {
			family := rapid.SampledFrom([]storage.Family{"chunk", "comment"}).Draw(t, "family")
			keys = append(keys, slices.Repeat([]storage.RowKey{{Family: family}}, run)...)
		}
		var all []storage.RowKey
		for batch := range rows.split(keys) {
			all = append(all, batch...)
			chunks := slices.DeleteFunc(slices.Clone(batch), func(k storage.RowKey) bool { return k.Family != "chunk" })
			if len(batch) == 0 || len(batch) > 128 || len(chunks) > 8 {
				t.Fatalf("a batch of %d has %d chunks", len(batch), len(chunks))
			}
		}
		if !slices.Equal(all, keys) {
			t.Errorf("got %d keys of %d", len(all), len(keys))
		}
	})
}
