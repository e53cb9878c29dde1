package dynamodb

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"billet/storage/driver/kit"
)

// item is an item, its key, or the values of an expression.
type item map[string]types.AttributeValue

func items(raw []map[string]types.AttributeValue) []item {
	all := make([]item, len(raw))
	for i := range raw {
		all[i] = raw[i]
	}
	return all
}

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

// data is text where it can be, so that a person can read it.
func data(s string) types.AttributeValue {
	if utf8.ValidString(s) {
		return text(s)
	}
	return &types.AttributeValueMemberB{Value: []byte(s)}
}

// text reads what text or data wrote. A missing attribute is "".
func (it item) text(name string) string {
	switch value := it[name].(type) {
	case *types.AttributeValueMemberS:
		return value.Value
	case *types.AttributeValueMemberB:
		return string(value.Value)
	}
	return ""
}

func (it item) number(name string) (n int64) {
	if value, ok := it[name].(*types.AttributeValueMemberN); ok {
		n, _ = strconv.ParseInt(value.Value, 10, 64)
	}
	return n
}

// name is the key in a form that can be compared.
func (it item) name() [2]string { return [2]string{it.text("pk"), it.text("sk")} }

func (d *driver) partition(name string) string { return d.blog + "#" + name }

func (d *driver) key(partition, sort string) item {
	return item{"pk": text(d.partition(partition)), "sk": text(sort)}
}

// maxKeyBytes is the limit of a sort key.
const maxKeyBytes = 1024

// sortKey is kit.JoinKey within that limit, for a member of up to 512 bytes: a long group is hashed.
func sortKey(group, member string) string {
	if len(group) > 500 {
		return fmt.Sprintf("#%x:%s", sha256.Sum256([]byte(group)), member)
	}
	return kit.JoinKey(group, member)
}
