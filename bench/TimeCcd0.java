// java -cp CCD_AND_BEAST TimeCcd0.java FILE
//
// Times BEAST 2's CCD package from parsed trees to the CCD0 tree and its entropy, after a burn-in
// of 10%. Prints the least seconds of several repeats, the number of forks and the entropy.

import beast.base.evolution.tree.Tree;
import beast.base.parser.NexusParser;
import ccd.model.CCD0;
import java.io.File;
import java.util.List;

public class TimeCcd0 {
  public static void main(String[] args) throws Exception {
    NexusParser parser = new NexusParser();
    parser.parseFile(new File(args[0]));
    List<Tree> trees = parser.trees.subList(parser.trees.size() / 10, parser.trees.size());
    double least = Double.POSITIVE_INFINITY;
    String result = "";
    for (int repeat = 0; repeat < 5; ++repeat) {
      long start = System.nanoTime();
      CCD0 distribution = new CCD0(trees, 0);
      distribution.getMAPTree();
      double entropy = distribution.getEntropy();
      least = Math.min(least, (System.nanoTime() - start) / 1e9);
      result = distribution.getNumberOfCladePartitions() + " " + entropy;
    }
    System.out.println("\n" + least + " " + result);
  }
}
