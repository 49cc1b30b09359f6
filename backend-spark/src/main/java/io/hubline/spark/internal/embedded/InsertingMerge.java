package io.hubline.spark.internal.embedded;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Speeds up a large MERGE whose matched clause never fires, as is that of a hub or link. Spark
 * would interpret its clauses for each row, and shuffle even for a tiny table. The write and its
 * scan of the table stay as they are, and with them Iceberg's check for other writers.
 */
final class InsertingMerge extends Rule<LogicalPlan> {
  private final SparkSession spark;

  InsertingMerge(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan instanceof WriteDelta write
            && write.query() instanceof MergeRows merge
            && onlyInserts(merge)
            && !spark.conf().contains(OneTask.ENABLED)
        ? (LogicalPlan) write.withNewQuery(unmatchedRows(merge))
        : plan;
  }

  private static boolean onlyInserts(MergeRows merge) {
    return merge.matchedInstructions().size() == 1
        && merge.matchedInstructions().head().condition().equals(Literal.FalseLiteral())
        && merge.notMatchedBySourceInstructions().isEmpty()
        && merge.notMatchedInstructions().size() == 1
        && merge.notMatchedInstructions().head().condition().equals(Literal.TrueLiteral());
  }

  private static LogicalPlan unmatchedRows(MergeRows merge) {
    List<Expression> values =
        CollectionConverters.asJava(merge.notMatchedInstructions().head().outputs().head());
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : CollectionConverters.asJava(merge.output())) {
      columns.add(
          new Alias(
              values.get(columns.size()),
              column.name(),
              column.exprId(),
              column.qualifier(),
              Option.apply(column.metadata()),
              CollectionConverters.asScala(List.<String>of()).toList()));
    }
    return new Project(
        CollectionConverters.asScala(columns).toList(),
        new Filter(new Not(merge.isTargetRowPresent()), withoutHint(merge.child())));
  }

  /** The join's hint forbids a broadcast, for the sake of rows that are matched twice. */
  private static LogicalPlan withoutHint(LogicalPlan plan) {
    return plan instanceof Join join
        ? new Join(join.left(), join.right(), join.joinType(), join.condition(), JoinHint.NONE())
        : plan.mapChildren(InsertingMerge::withoutHint);
  }
}
