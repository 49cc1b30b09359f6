package io.hubline.spark.internal.embedded;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DataTypes;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Keeps times out of generated code. Spark writes a time's digits into the code, so each batch's
 * load time would make new classes, which the JVM must compile again while the batch runs.
 */
final class ReusedCode extends ColumnarRule {
  private final SparkSession spark;

  ReusedCode(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public Rule<SparkPlan> preColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return spark.conf().contains(OneTask.ENABLED) ? plan : withoutTimes(plan);
      }
    };
  }

  private static SparkPlan withoutTimes(SparkPlan plan) {
    SparkPlan above = plan.mapChildren(ReusedCode::withoutTimes);
    return above instanceof ProjectExec || above instanceof FilterExec
        ? (SparkPlan) above.mapExpressions(ReusedCode::byReference)
        : above;
  }

  private static Expression byReference(Expression expression) {
    if (expression instanceof Literal literal
        && literal.dataType().equals(DataTypes.TimestampNTZType)
        && literal.value() instanceof Long micros) {
      return new Invoke(
          Literal.fromObject(micros),
          "longValue",
          literal.dataType(),
          CollectionConverters.asScala(List.<Expression>of()).toList(),
          CollectionConverters.asScala(List.<AbstractDataType>of()).toList(),
          /* propagateNull= */ false,
          /* returnNullable= */ false,
          /* isDeterministic= */ true);
    }
    return expression.mapChildren(ReusedCode::byReference);
  }
}
