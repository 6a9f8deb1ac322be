import Control.Monad (forM, forM_)
import Data.Array.IO (IOArray, newArray, readArray, writeArray)
import Data.Int (Int32)
import Leaderboard
import Workload

data Step = Enter !Int32 !Int32 | Award !Int32 !Int32 | Quit !Int32 | Rank !Int32 | Cutoff !Int32 | Match !Int32

plan :: Int32 -> IO [Step]
plan elements = do
    live <- newPool
    let join player = Enter player <$> roll (4 * elements) <* put live player
    entries <- mapM join [0 .. elements - 1]
    games <- forM [0 .. elements - 1] $ \game -> do
        player <- pick live
        points <- subtract 100 <$> roll 201
        let turnover = [Cutoff <$> skewed elements, Quit <$> draw live, join (elements + game `quot` 4)]
        ([Match player, Award player points, Rank player] ++) <$> sequence (if game `rem` 4 == 0 then turnover else [])
    pure (entries ++ concat games)

replay :: Int32 -> [Step] -> IO ()
replay elements steps = do
    players <- newArray (0, elements + elements `quot` 4) Null :: IO (IOArray Int32 (Handle PlayerVal))
    board <- create
    let scoreOf player = (\(PlayerVal _ score) -> score) <$> (readHandle =<< readArray players player)
    forM_ steps $ \step -> case step of
        Enter own score -> do
            player <- newHandle (PlayerVal own score)
            writeArray players own player
            enter board player
        Award player points -> readArray players player >>= \winner -> award board winner points
        Quit player -> quit board =<< readArray players player
        Rank player -> answer =<< rank board =<< scoreOf player
        Cutoff place -> answer =<< scoreAt board place
        Match player -> do
            score <- scoreOf player
            between board (score - 16) (score + 16) $ \opponent -> do
                PlayerVal own _ <- readHandle opponent
                member own
    weigh (board, players)

main :: IO ()
main = race plan replay
