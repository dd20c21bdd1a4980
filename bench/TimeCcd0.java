// java -cp CCD_AND_BEAST TimeCcd0.java FILE
//
// Times BEAST 2's CCD package from parsed trees to the CCD0 tree and its entropy, after a burn-in
// of 10%. Prints the least seconds of several repeats, the number of forks and the entropy.

import beast.base.parser.NexusParser;
import ccd.model.CCD0;
import java.io.File;

public class TimeCcd0 {
  public static void main(String[] args) throws Exception {
    NexusParser parser = new NexusParser();
    parser.parseFile(new File(args[0]));
    double least = Double.POSITIVE_INFINITY;
    String result = "";
    for (int repeat = 0; repeat < 3; ++repeat) {
      long start = System.nanoTime();
      CCD0 distribution = new CCD0(parser.trees, 0.1);
      distribution.getMAPTree();
      double entropy = distribution.getEntropy();
      least = Math.min(least, (System.nanoTime() - start) / 1e9);
      result = distribution.getNumberOfCladePartitions() + " " + entropy;
    }
    System.out.println("\n" + least + " " + result);
  }
}
